/**
 * RocksDB behind plain Java types. A {@link io.basaltmq.store.rocksdb.db.Database} has typed {@link
 * io.basaltmq.store.rocksdb.db.Family families}, and a {@link
 * io.basaltmq.store.rocksdb.db.ViewDatabase} adds the checkpoint of a view. All of a store's
 * databases share the memory of one {@link io.basaltmq.store.rocksdb.db.RocksRuntime}.
 *
 * <p>Invariant: no native handle leaves this package, and none is used after its close.
 */
@NullMarked
package io.basaltmq.store.rocksdb.db;

import org.jspecify.annotations.NullMarked;
