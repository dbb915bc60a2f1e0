/**
 * The clients that are connected, each on a {@code Session}. Start at {@code Membership}, which
 * takes heartbeats within the {@code ClientMemory}. {@code Consumers} knows each group's members
 * and subscriptions, {@code Producers} finds the session for a transaction's check or for a reply,
 * and {@code QueueLocks} gives a queue to one ordered consumer at a time. None of it is stored.
 */
@NullMarked
package io.basaltmq.broker.core.client;

import org.jspecify.annotations.NullMarked;
