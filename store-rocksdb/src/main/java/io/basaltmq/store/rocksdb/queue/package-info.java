/**
 * Consume queues in RocksDB. {@link io.basaltmq.store.rocksdb.queue.RocksQueueIndex} keeps each
 * queue as packed {@link io.basaltmq.store.rocksdb.queue.Run}s of entries, and one {@link
 * io.basaltmq.store.rocksdb.queue.TopicHead} per topic, which is also held in memory. So RocksDB's
 * cost is per run, not per message.
 *
 * <p>Invariant: a queue's runs cover its offsets from first to next, without a gap.
 */
@NullMarked
package io.basaltmq.store.rocksdb.queue;

import org.jspecify.annotations.NullMarked;
