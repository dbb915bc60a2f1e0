package io.basaltmq.replication;

import java.time.Duration;

/**
 * What a master asks of its slaves before it acknowledges a send.
 *
 * @param slavesNeeded 0 if it waits for none
 * @param gapBytesMax a slave that is further behind is not waited for
 */
public record SyncRules(int slavesNeeded, Duration timeout, long gapBytesMax) {}
