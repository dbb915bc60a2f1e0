package io.basaltmq.broker.metadata;

import com.google.common.collect.Maps;
import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.protocol.WireJson;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A consumer group's settings, under RocketMQ's names. */
public record GroupConfig(
    String groupName,
    boolean consumeEnable,
    boolean consumeFromMinEnable,
    boolean consumeBroadcastEnable,
    boolean consumeMessageOrderly,
    int retryQueueNums,
    int retryMaxTimes,
    Map<String, Object> groupRetryPolicy,
    long brokerId,
    long whichBrokerWhenConsumeSlowly,
    boolean notifyConsumerIdsChangedEnable,
    int groupSysFlag,
    int consumeTimeoutMinute,
    Map<String, String> attributes) {

  public static GroupConfig of(String name) {
    return new GroupConfig(
        name,
        true,
        true,
        true,
        false,
        1,
        16,
        Map.of("type", "CUSTOMIZED"),
        0,
        1,
        true,
        0,
        15,
        Map.of());
  }

  /** Reads settings in which what is left out has its default. */
  public static GroupConfig read(byte[] json) {
    Map<Object, Object> fields = new HashMap<>();
    Map<?, ?> defaults = WireJson.read(WireJson.writeStandard(of("")), Map.class);
    Map<?, ?> given = WireJson.read(json, Map.class);
    fields.putAll(defaults);
    fields.putAll(Maps.filterValues(given, Objects::nonNull));
    return WireJson.read(WireJson.writeStandard(fields), GroupConfig.class);
  }

  public String deadLetterTopic() {
    return Names.DEAD_LETTER_PREFIX + groupName;
  }

  public String retryTopic() {
    return Names.RETRY_PREFIX + groupName;
  }
}
