package io.basaltmq.namesrv.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Names one state of a broker's topic table.
 *
 * @param stateVersion absent before RocketMQ 5
 */
public record DataVersion(long counter, @Nullable Long stateVersion, long timestamp) {}
