package io.basaltmq.broker.core.stats;

import io.basaltmq.broker.core.metadata.Topic;

/**
 * Hears of events on the thread where they happen, so it must not block. Bytes are of whole
 * records.
 */
public interface ActivityListener {
  ActivityListener NONE = new ActivityListener() {};

  default void sent(Topic topic, MessageKind kind, int messages, int bytes) {}

  default void pulled(Topic topic, String group, int messages, int bytes) {}

  /** {@code topic} is the one that the group consumed the message from. */
  default void deadLettered(String topic, String group) {}

  default void topicsPut(long nanos, boolean succeeded) {}

  default void groupsPut(long nanos, boolean succeeded) {}
}
