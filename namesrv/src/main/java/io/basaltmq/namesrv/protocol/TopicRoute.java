package io.basaltmq.namesrv.protocol;

import io.basaltmq.common.topic.Permission;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a topic's queues are.
 *
 * @param filterServerTable by broker address; 4.x clients fail if it is left out
 * @param orderTopicConf {@code broker:queues;...}, which fixes the queues that producers use
 * @param topicQueueMappingByBroker only for a static topic
 */
public record TopicRoute(
    List<Brokers> brokerDatas,
    Map<String, List<String>> filterServerTable,
    @Nullable String orderTopicConf,
    List<Queues> queueDatas,
    @Nullable Map<String, QueueMapping> topicQueueMappingByBroker) {

  /** A master and its slaves, with their addresses by broker id. */
  public record Brokers(
      Map<Long, String> brokerAddrs,
      String brokerName,
      String cluster,
      boolean enableActingMaster,
      @Nullable String zoneName) {}

  /** The topic's queues under one broker name. */
  public record Queues(
      String brokerName, int perm, int readQueueNums, int topicSysFlag, int writeQueueNums) {
    public Queues readOnly() {
      return new Queues(
          brokerName, perm & ~Permission.WRITE, readQueueNums, topicSysFlag, writeQueueNums);
    }
  }

  public TopicRoute withOrder(String conf) {
    return new TopicRoute(
        brokerDatas, filterServerTable, conf, queueDatas, topicQueueMappingByBroker);
  }
}
