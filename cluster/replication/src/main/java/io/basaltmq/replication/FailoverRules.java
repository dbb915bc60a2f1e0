package io.basaltmq.replication;

import java.time.Duration;

/**
 * A broker's settings in controller mode.
 *
 * @param silenceMax how long the controllers wait for it before they replace it
 * @param lagMax how long it waits, as the master, for a replica that does not keep up
 * @param inSyncMin how many replicas, itself included, must be in sync for it to take sends
 * @param onlyLearns whether it stays out of the in-sync set, and so is never elected
 */
public record FailoverRules(
    Duration silenceMax,
    Duration lagMax,
    int inSyncMin,
    Duration sendTimeout,
    int priority,
    boolean onlyLearns) {}
