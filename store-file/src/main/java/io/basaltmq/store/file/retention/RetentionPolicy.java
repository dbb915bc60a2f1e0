package io.basaltmq.store.file.retention;

import java.time.Duration;
import java.util.Set;

/**
 * What may be deleted, and when. Percentages are of the commit log's volume.
 *
 * @param keptFor the age at which a full segment has expired
 * @param hours the local hours of the day in which expired segments are deleted
 * @param expireAbovePercent past this, expired segments are deleted at any hour
 * @param forceAbovePercent past this, the oldest segments are deleted whatever their age, if {@code
 *     mayForce}
 * @param refuseAbovePercent past this, sends are refused, which keeps room for carrying
 */
public record RetentionPolicy(
    Duration keptFor,
    Set<Integer> hours,
    Duration checkInterval,
    int expireAbovePercent,
    int forceAbovePercent,
    int refuseAbovePercent,
    boolean mayForce) {}
