package io.basaltmq.broker.core.metadata;

import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.transaction.Transactions;
import java.util.List;
import java.util.Set;

/** The topics that are the broker's own, under the names that RocketMQ reserves. */
public final class BuiltInTopics {
  static final String SYSTEM_PREFIX = "rmq_sys_";

  /** Other names with the system prefix are clients', as their traces' rmq_sys_TRACE_DATA_ is. */
  private static final List<String> INTERNAL_PREFIXES =
      List.of(
          "rmq_sys_basalt_",
          "rmq_sys_wheel_timer",
          "rmq_sys_REVIVE_LOG_",
          "rmq_sys_SYNC_BROKER_MEMBER_");

  public static final String SELF_TEST = "SELF_TEST_TOPIC";
  static final Set<String> INTERNAL =
      Set.of(
          SELF_TEST,
          "OFFSET_MOVED_EVENT",
          "SCHEDULE_TOPIC_XXXX",
          "RMQ_SYS_TRANS_HALF_TOPIC",
          "RMQ_SYS_TRANS_OP_HALF_TOPIC",
          "RMQ_SYS_ROCKSDB_TRANS_HALF_TOPIC",
          "RMQ_SYS_ROCKSDB_TRANS_OP_HALF_TOPIC",
          Transactions.PARKED_TOPIC);

  private BuiltInTopics() {}

  /** Whether only the broker itself may write to the topic. */
  public static boolean isInternal(String topic) {
    return topic.startsWith(SYSTEM_PREFIX)
        ? INTERNAL_PREFIXES.stream().anyMatch(topic::startsWith)
        : INTERNAL.contains(topic);
  }

  /** A pending message lies in a topic of the broker's, but belongs to the one it is bound for. */
  public static String topicOf(MessageRecord record) {
    String bound = isInternal(record.topic()) ? record.property(Property.REAL_TOPIC) : "";
    return bound.isEmpty() ? record.topic() : bound;
  }
}
