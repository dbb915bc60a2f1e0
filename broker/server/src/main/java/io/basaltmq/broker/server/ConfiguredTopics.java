package io.basaltmq.broker.server;

import io.basaltmq.broker.core.metadata.BuiltInTopics;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.transaction.Transactions;
import java.util.ArrayList;
import java.util.List;

/** The topics that exist because of the broker's settings. */
final class ConfiguredTopics {
  private ConfiguredTopics() {}

  static List<TopicConfig> of(Config config) {
    String cluster = config.get(BrokerKeys.CLUSTER_NAME);
    List<TopicConfig> topics = new ArrayList<>();
    topics.add(TopicConfig.of(BuiltInTopics.SELF_TEST, 1, Permission.READ_WRITE));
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

  private static TopicConfig template(String name, int queues, boolean usable) {
    return TopicConfig.of(name, queues, Permission.INHERIT | (usable ? Permission.READ_WRITE : 0));
  }
}
