/**
 * Pop consumption, in which the broker shares out messages and each is acknowledged by itself.
 *
 * <p>A {@link io.basaltmq.broker.remoting.pop.PopSubscription} is one group in one topic, and holds
 * the lock for its {@link io.basaltmq.broker.core.pop.PopQueue}s and its long polls. A queue's
 * {@link io.basaltmq.broker.core.pop.InFlight} messages are in memory for a second or two, and in
 * RocksDB after that. A message that returns is read from its own place again, so neither a pop nor
 * an acknowledgement writes to the log.
 *
 * <p>{@code PopHandler} and {@code AckHandler} serve the requests, and {@code Pops} holds and saves
 * every share. {@code AssignmentRequests} tells a consumer which queues to pull or pop.
 *
 * <p>Invariant: the group's consumer offset is never past a message that is not acknowledged. So
 * whatever else is lost, the message returns.
 */
@NullMarked
package io.basaltmq.broker.remoting.pop;

import org.jspecify.annotations.NullMarked;
