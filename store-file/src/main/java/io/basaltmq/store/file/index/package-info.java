/**
 * The queue index. {@link io.basaltmq.store.file.index.QueueView} follows the log and keeps one
 * {@link io.basaltmq.store.file.index.TopicHead} per topic in memory. The entries go to a {@link
 * io.basaltmq.store.file.index.QueueEngine}: {@link io.basaltmq.store.file.index.ConsumeQueueFiles}
 * here, or RocksDB.
 *
 * <p>Invariant: the engine holds a queue's entries from first to next, without a gap.
 */
@NullMarked
package io.basaltmq.store.file.index;

import org.jspecify.annotations.NullMarked;
