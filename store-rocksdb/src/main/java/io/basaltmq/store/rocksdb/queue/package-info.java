/**
 * Consume queues in RocksDB. {@link io.basaltmq.store.rocksdb.queue.RocksQueueEngine} keeps each
 * queue as packed {@link io.basaltmq.store.rocksdb.queue.Run}s of entries, so RocksDB's cost is per
 * run, not per message.
 */
@NullMarked
package io.basaltmq.store.rocksdb.queue;

import org.jspecify.annotations.NullMarked;
