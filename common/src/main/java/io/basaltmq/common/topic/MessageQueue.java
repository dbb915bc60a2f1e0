package io.basaltmq.common.topic;

/** A queue as clients name it. Go's client depends on this order of components. */
public record MessageQueue(String brokerName, int queueId, String topic) {}
