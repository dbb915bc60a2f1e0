/**
 * The clients that are connected. {@link io.basaltmq.broker.core.client.Consumers} knows each
 * group's members and subscriptions from their heartbeats, and {@link
 * io.basaltmq.broker.core.client.QueueLocks} gives a queue to one ordered consumer at a time. None
 * of it is stored.
 *
 * <p>{@code ClientRequests} serves heartbeats and locks, within the {@code ClientMemory}. {@code
 * Producers} finds the connection for a transaction's check or for a reply.
 */
@NullMarked
package io.basaltmq.broker.core.client;

import org.jspecify.annotations.NullMarked;
