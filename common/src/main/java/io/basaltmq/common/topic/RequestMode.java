package io.basaltmq.common.topic;

import org.jspecify.annotations.Nullable;

/**
 * Whether a group's push consumers pull or pop a topic, when they leave rebalancing to the broker.
 *
 * @param popShareQueueNum a consumer that pops has its own queues and those of this many others, or
 *     with 0 all
 */
public record RequestMode(
    String consumerGroup, String topic, Mode mode, @Nullable Integer popShareQueueNum) {
  public enum Mode {
    PULL,
    POP
  }
}
