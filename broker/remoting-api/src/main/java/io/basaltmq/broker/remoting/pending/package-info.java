/**
 * The frames about timers and transactions. The rules are in {@link
 * io.basaltmq.broker.core.pending}. {@code VerdictHandler} reads producers' verdicts in place, and
 * {@code TimerRequests} and {@code TransactionRequests} serve the rest.
 */
@NullMarked
package io.basaltmq.broker.remoting.pending;

import org.jspecify.annotations.NullMarked;
