/**
 * The requests about messages that are stored but not visible yet: producers' recalls and verdicts,
 * the checks that they are sent, and the operator's view of timers and transactions. The decisions
 * themselves are made in the {@code timer} and {@code transaction} modules.
 *
 * <p>{@code VerdictHandler} takes verdicts and {@code ProducerChecks} asks for them. {@code
 * TimerRequests} and {@code TransactionRequests} serve the rest, with the rows of {@code Listings}.
 */
@NullMarked
package io.basaltmq.broker.core.pending;

import org.jspecify.annotations.NullMarked;
