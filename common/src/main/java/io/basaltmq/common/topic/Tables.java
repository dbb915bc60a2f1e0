package io.basaltmq.common.topic;

import java.util.Map;

/**
 * RocketMQ's topics, groups and consumer offsets. Its replies to 21, 201, 43 and 402, and its JSON
 * files, each read as one of these with the other tables empty.
 *
 * @param forbiddenTable by group and topic, the permissions that are taken away
 * @param offsetTable by {@code topic@group} and queue
 * @param messageRequestModeMap by topic and group
 */
public record Tables(
    Map<String, TopicConfig> topicConfigTable,
    Map<String, Map<String, Object>> subscriptionGroupTable,
    Map<String, Map<String, Integer>> forbiddenTable,
    Map<String, Map<Integer, Long>> offsetTable,
    Map<String, Map<String, RequestMode>> messageRequestModeMap) {
  public static final Tables EMPTY = new Tables(Map.of(), Map.of(), Map.of(), Map.of(), Map.of());

  /** Takes each table from the part that it belongs to. */
  public static Tables of(Tables topics, Tables groups, Tables offsets, Tables modes) {
    return new Tables(
        topics.topicConfigTable,
        groups.subscriptionGroupTable,
        groups.forbiddenTable,
        offsets.offsetTable,
        modes.messageRequestModeMap);
  }
}
