package io.basaltmq.broker.core.metadata;

import com.google.common.collect.Maps;
import io.basaltmq.common.json.Json;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.TopicConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A consumer group's settings, under RocketMQ's names. */
public record GroupConfig(
    String groupName,
    boolean consumeEnable,
    boolean consumeFromMinEnable,
    boolean consumeBroadcastEnable,
    boolean consumeMessageOrderly,
    int retryQueueNums,
    int retryMaxTimes,
    RetryPolicy groupRetryPolicy,
    long brokerId,
    long whichBrokerWhenConsumeSlowly,
    boolean notifyConsumerIdsChangedEnable,
    int groupSysFlag,
    int consumeTimeoutMinute,
    Map<String, String> attributes) {

  /** Kept for tools to read back. It has a type so that a group cannot hold arbitrary JSON. */
  public record RetryPolicy(
      @Nullable String type,
      @Nullable Exponential exponentialRetryPolicy,
      @Nullable Customized customizedRetryPolicy) {}

  public record Exponential(
      @Nullable Long initial, @Nullable Long max, @Nullable Long multiplier) {}

  public record Customized(@Nullable List<Long> next) {}

  public static GroupConfig of(String name) {
    return new GroupConfig(
        name,
        true,
        true,
        true,
        false,
        1,
        16,
        new RetryPolicy("CUSTOMIZED", null, null),
        0,
        1,
        true,
        0,
        15,
        Map.of());
  }

  /**
   * Reads settings in which what is left out has its default. Bound the JSON first: it is read
   * whole.
   */
  public static GroupConfig read(byte[] json) {
    Map<Object, Object> fields = new HashMap<>();
    Map<?, ?> defaults = Json.read(Json.write(of("")), Map.class);
    Map<?, ?> given = Json.read(json, Map.class);
    fields.putAll(defaults);
    fields.putAll(Maps.filterValues(given, Objects::nonNull));
    return Json.read(Json.write(fields), GroupConfig.class);
  }

  /** The settings that its retry topic is created with. */
  public TopicConfig newRetryTopic(boolean unitMode) {
    return TopicConfig.of(retryTopic(), retryQueueNums, Permission.READ_WRITE)
        .withSysFlag(unitMode ? TopicConfig.UNIT_SUBSCRIBED : 0);
  }

  public TopicConfig newDeadLetterTopic() {
    return TopicConfig.of(deadLetterTopic(), 1, Permission.READ_WRITE);
  }

  public String deadLetterTopic() {
    return Names.DEAD_LETTER_PREFIX + groupName;
  }

  public String retryTopic() {
    return Names.RETRY_PREFIX + groupName;
  }
}
