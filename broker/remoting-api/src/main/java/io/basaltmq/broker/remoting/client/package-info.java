/**
 * A connection as the core's session, and the frames of heartbeats, membership and queue locks, for
 * which {@code ClientRequests} calls the core's {@code Membership}.
 */
@NullMarked
package io.basaltmq.broker.remoting.client;

import org.jspecify.annotations.NullMarked;
