package io.basaltmq.common.topic;

import java.util.Map;

/** A topic's settings on one broker. */
public record TopicConfig(
    String topicName,
    int readQueueNums,
    int writeQueueNums,
    int perm,
    FilterType topicFilterType,
    int topicSysFlag,
    boolean order,
    Map<String, String> attributes) {
  /** The bit of {@code topicSysFlag} for a topic that a unit-mode producer created. */
  public static final int UNIT = 1;

  /** The bit of {@code topicSysFlag} for a retry topic of a unit-mode consumer. */
  public static final int UNIT_SUBSCRIBED = 2;

  public enum FilterType {
    SINGLE_TAG,
    MULTI_TAG
  }

  public static TopicConfig of(String name, int queues, int permission) {
    return new TopicConfig(
        name, queues, queues, permission, FilterType.SINGLE_TAG, 0, false, Map.of());
  }

  public TopicConfig withPermission(int permission) {
    return new TopicConfig(
        topicName,
        readQueueNums,
        writeQueueNums,
        permission,
        topicFilterType,
        topicSysFlag,
        order,
        attributes);
  }

  public TopicConfig withSysFlag(int sysFlag) {
    return new TopicConfig(
        topicName,
        readQueueNums,
        writeQueueNums,
        perm,
        topicFilterType,
        sysFlag,
        order,
        attributes);
  }

  public TopicConfig withAttributes(Map<String, String> changed) {
    return new TopicConfig(
        topicName,
        readQueueNums,
        writeQueueNums,
        perm,
        topicFilterType,
        topicSysFlag,
        order,
        changed);
  }
}
