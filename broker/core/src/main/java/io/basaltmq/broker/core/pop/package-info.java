/**
 * Pop consumption, in which the broker shares out messages and each is acknowledged by itself.
 * Start at {@code Popper}, which checks a pop and has the session's {@code SessionPops} serve it,
 * and at {@code Acks}, which takes {@code Receipt}s. {@code Assignments} tells a consumer which
 * queues to pull or pop.
 *
 * <p>A {@code PopSubscription} is one group in one topic, with its {@code PopQueue}s and its {@code
 * PopWaiters}. {@code Pops} holds and saves them all. A queue's {@code InFlight} messages are in
 * memory for a second or two, and in RocksDB after that. A message that returns is read from its
 * own place again, so neither a pop nor an acknowledgement writes to the log.
 *
 * <p>A session's thread does what memory alone can answer, and the {@code PopLock} sends the rest
 * to a pool.
 *
 * <p>Invariant: the group's consumer offset is never past a message that is not acknowledged. So
 * whatever else is lost, the message returns.
 */
@NullMarked
package io.basaltmq.broker.core.pop;

import org.jspecify.annotations.NullMarked;
