package io.basaltmq.broker.core.metadata;

import io.basaltmq.common.message.Names;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.TopicConfig;

/**
 * What a topic's name and settings decide, worked out once when they are set.
 *
 * @param isOrdered whether its route is fixed, so that a key always reaches the same queue
 * @param isMultiTag whether its records are flagged as having several tags
 * @param isTemplate whether a send may create a topic after it
 */
public record TopicPolicy(
    Kind kind,
    boolean isOrdered,
    boolean isMultiTag,
    boolean isReadable,
    boolean isWritable,
    boolean isTemplate) {
  public enum Kind {
    PLAIN,
    RETRIES,
    DEAD_LETTERS;

    static Kind of(String topic) {
      if (topic.startsWith(Names.RETRY_PREFIX)) {
        return RETRIES;
      }
      return topic.startsWith(Names.DEAD_LETTER_PREFIX) ? DEAD_LETTERS : PLAIN;
    }
  }

  static TopicPolicy of(TopicConfig config) {
    return new TopicPolicy(
        Kind.of(config.topicName()),
        config.order(),
        config.topicFilterType() == TopicConfig.FilterType.MULTI_TAG,
        Permission.allows(config.perm(), Permission.READ),
        Permission.allows(config.perm(), Permission.WRITE),
        Permission.allows(config.perm(), Permission.INHERIT));
  }
}
