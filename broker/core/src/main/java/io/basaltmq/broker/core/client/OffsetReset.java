package io.basaltmq.broker.core.client;

import org.jspecify.annotations.Nullable;

/**
 * An operator's order to move a group in one topic.
 *
 * @param timestamp moves it to the first message stored from then on, or if negative to the end
 * @param forwardToo whether consumers that reset themselves may skip messages. The broker always
 *     may.
 * @param queueId absent or negative for all queues
 * @param offset counts instead of the time if a queue is named, unless it is absent or -1
 * @param forCpp whether the operator says that the consumers are RocketMQ's C++ clients
 */
public record OffsetReset(
    String topic,
    String group,
    long timestamp,
    boolean forwardToo,
    @Nullable Integer queueId,
    @Nullable Long offset,
    boolean forCpp) {}
