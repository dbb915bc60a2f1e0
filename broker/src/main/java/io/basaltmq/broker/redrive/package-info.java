/**
 * Sends a group's dead letters back to it. {@link io.basaltmq.broker.redrive.RedriveRequests}
 * copies them into the group's retry topic, and keeps how far it has come as a consumer offset.
 *
 * <p>Invariant: that offset passes a dead letter only once its copy is on the disk.
 */
@NullMarked
package io.basaltmq.broker.redrive;

import org.jspecify.annotations.NullMarked;
