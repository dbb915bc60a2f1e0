/**
 * Pulls and offsets. {@code Puller} checks a request and makes a {@code Pull} of it. The session's
 * {@code SessionPulls} serves it on the session's thread: a {@code PullBatch} picks the messages,
 * and an API copies them from the log's mapping into its reply. {@code QueueOffsets} answers for
 * the offsets of queues and groups.
 *
 * <p>Pops share the rest. {@code ReadAccess} says who may read what. {@code QueueReader} has a pool
 * read what is behind a queue's tail, touching the records that {@code CachedChunks} does not know
 * to be in memory. {@code HeldPolls} are a session's requests that wait, within the {@code
 * HeldPullBudget}.
 *
 * <p>Invariant: a session's thread reads no index and waits for no disk.
 */
@NullMarked
package io.basaltmq.broker.core.pull;

import org.jspecify.annotations.NullMarked;
