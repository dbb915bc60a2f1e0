/**
 * The commit log, in RocketMQ's segment format. Start at {@link
 * io.basaltmq.store.file.log.CommitLog}. It is written by one {@link
 * io.basaltmq.store.file.log.LogAppender} with positional writes, so that a full disk is an
 * ordinary error, and read by any number of {@link io.basaltmq.store.file.log.LogReader}s through
 * read-only mappings.
 *
 * <p>Invariant: start &le; flushed &le; end, and every byte past the end is zero or being written.
 */
@NullMarked
package io.basaltmq.store.file.log;

import org.jspecify.annotations.NullMarked;
