package io.basaltmq.broker.metadata;

import io.basaltmq.broker.config.BrokerKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.route.Permission;
import io.basaltmq.remoting.route.TopicConfig;
import io.basaltmq.transaction.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The topics that exist because of the broker's settings, and the names that RocketMQ reserves. */
public final class BuiltInTopics {
  static final String SYSTEM_PREFIX = "rmq_sys_";

  /** Other names with the system prefix are clients', as their traces' rmq_sys_TRACE_DATA_ is. */
  private static final List<String> INTERNAL_PREFIXES =
      List.of(
          "rmq_sys_basalt_",
          "rmq_sys_wheel_timer",
          "rmq_sys_REVIVE_LOG_",
          "rmq_sys_SYNC_BROKER_MEMBER_");

  private static final String SELF_TEST = "SELF_TEST_TOPIC";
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

  public static List<TopicConfig> of(Config config) {
    String cluster = config.get(BrokerKeys.CLUSTER_NAME);
    List<TopicConfig> topics = new ArrayList<>();
    topics.add(TopicConfig.of(SELF_TEST, 1, Permission.READ_WRITE));
    topics.add(TopicConfig.of(Transactions.PARKED_TOPIC, 1, Permission.READ_WRITE));
    topics.add(TopicConfig.of("BenchmarkTest", 1024, Permission.READ_WRITE));
    topics.add(TopicConfig.of(Names.replyTopic(cluster), 1, Permission.READ_WRITE));
    topics.add(template(cluster, 16, config.get(BrokerKeys.CLUSTER_TOPIC)));
    topics.add(
        template(config.get(BrokerKeys.BROKER_NAME), 1, config.get(BrokerKeys.BROKER_TOPIC)));
    if (config.get(BrokerKeys.AUTO_CREATE_TOPICS)) {
      topics.add(template(Names.TEMPLATE_TOPIC, config.get(BrokerKeys.DEFAULT_QUEUES), true));
    }
    if (config.get(BrokerKeys.TRACE_TOPIC)) {
      topics.add(TopicConfig.of(config.get(BrokerKeys.TRACE_TOPIC_NAME), 1, Permission.READ_WRITE));
    }
    return topics;
  }

  /** Whether only the broker itself may write to the topic. */
  public static boolean isInternal(String topic) {
    return topic.startsWith(SYSTEM_PREFIX)
        ? INTERNAL_PREFIXES.stream().anyMatch(topic::startsWith)
        : INTERNAL.contains(topic);
  }

  private static TopicConfig template(String name, int queues, boolean usable) {
    return TopicConfig.of(name, queues, Permission.INHERIT | (usable ? Permission.READ_WRITE : 0));
  }
}
