package io.basaltmq.replication;

import java.time.Duration;

/**
 * How both ends keep a connection alive.
 *
 * @param silenceMax how long the peer may send nothing
 */
public record LinkTimes(Duration heartbeat, Duration silenceMax) {}
