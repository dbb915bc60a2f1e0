/**
 * Pulls and offsets, served on the event loop. A connection's {@link
 * io.basaltmq.broker.remoting.pull.PullHandler} checks each request and makes a {@link
 * io.basaltmq.broker.remoting.pull.Pull} of it. A {@link
 * io.basaltmq.broker.remoting.pull.PullReader} picks the messages and copies them from the log's
 * mapping into the reply. A pull that finds none may wait among the {@link
 * io.basaltmq.broker.remoting.pull.HeldPulls}.
 *
 * <p>{@code ReadAhead} first reads on a pool what {@code CachedChunks} does not know to be in
 * memory, and {@code HeldPullBudget} bounds the long polls. Pops use both. {@code OffsetRequests}
 * serves the offsets, and its searches by time run on a pool too.
 */
@NullMarked
package io.basaltmq.broker.remoting.pull;

import org.jspecify.annotations.NullMarked;
