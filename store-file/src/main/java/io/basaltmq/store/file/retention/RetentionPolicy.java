package io.basaltmq.store.file.retention;

import java.time.Duration;
import java.util.Set;

/**
 * What may be deleted, and when. The limits are of the commit log's volume.
 *
 * @param keptFor the age at which a full segment has expired
 * @param hours the local hours of the day in which expired segments are deleted
 * @param expireAbovePercent past this, expired segments are deleted at any hour
 * @param deleteEarlyAbove past this, the oldest segments go as far as {@code early} allows
 * @param refuseAbove past this, sends are refused, which keeps room for carrying
 */
public record RetentionPolicy(
    Duration keptFor,
    Set<Integer> hours,
    Duration checkInterval,
    int expireAbovePercent,
    DiskLimit deleteEarlyAbove,
    DiskLimit refuseAbove,
    EarlyDeletion early) {
  /** How much of the log should go before its time. Not positive if none. */
  long excessOf(DiskUse use) {
    return Math.max(deleteEarlyAbove.excessOf(use), refuseAbove.excessOf(use));
  }
}
