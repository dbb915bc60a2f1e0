package io.basaltmq.store.file.write;

import java.time.Duration;

/**
 * When the log is synced.
 *
 * @param syncEachAppend whether every append waits for its sync
 * @param interval the longest that a record nobody waits for stays unsynced
 * @param syncTimeout how long an append waits for its sync
 * @param busyTimeout how long senders wait while the write path is full
 */
public record FlushPolicy(
    boolean syncEachAppend, Duration interval, Duration syncTimeout, Duration busyTimeout) {}
