/**
 * Deletes old segments, by age and by disk use. {@link io.basaltmq.store.file.retention.Retention}
 * picks a floor, has every {@link io.basaltmq.store.file.retention.Carrier} append what is owed
 * from below it, marks the floor in the log, and deletes once the views have let go. On a full disk
 * the {@link io.basaltmq.store.file.retention.DiskReserve} gives room for those writes, and {@link
 * io.basaltmq.store.file.retention.FullDiskRetry} has other workers wait for the deletion. What is
 * {@link io.basaltmq.store.file.retention.Unread} stays until its time, and the {@link
 * io.basaltmq.store.file.retention.StartReserve} lets a store open while the disk is full.
 */
@NullMarked
package io.basaltmq.store.file.retention;

import org.jspecify.annotations.NullMarked;
