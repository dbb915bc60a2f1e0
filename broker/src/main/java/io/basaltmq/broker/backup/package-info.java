/**
 * The broker's side of a backup. {@link io.basaltmq.broker.backup.BackupRequests} hands out the log
 * and the metadata in bounded pieces, and the caller decides what to copy and where it goes.
 *
 * <p>Invariant: a backup holds back neither the writer nor retention.
 */
@NullMarked
package io.basaltmq.broker.backup;

import org.jspecify.annotations.NullMarked;
