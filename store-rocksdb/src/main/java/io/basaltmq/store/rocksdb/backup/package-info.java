/**
 * A backup: a directory with a copy of the log, a snapshot of the metadata, and a {@link
 * io.basaltmq.store.rocksdb.backup.Manifest} that is written last. {@link
 * io.basaltmq.store.rocksdb.backup.Backup} takes one from a running store, which pins nothing for
 * it, and {@link io.basaltmq.store.rocksdb.backup.Restore} makes a store of it.
 *
 * <p>Invariant: the log's copy is unbroken from a start that the store once had to an end that it
 * had later, and the snapshot was taken between those two moments. So it is what a crash could have
 * left, less the indexes.
 */
@NullMarked
package io.basaltmq.store.rocksdb.backup;

import org.jspecify.annotations.NullMarked;
