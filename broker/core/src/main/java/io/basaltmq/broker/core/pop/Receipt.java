package io.basaltmq.broker.core.pop;

/**
 * Names one delivery of a popped message. It is stale once the message has been acknowledged or
 * handed out again.
 *
 * @param popTime tells the delivery from the message's others
 */
public record Receipt(
    String group, String topic, int queueId, long offset, long popTime, boolean ordered) {}
