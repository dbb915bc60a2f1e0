package io.basaltmq.namesrv.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.basaltmq.common.topic.TopicConfig;
import java.util.List;
import java.util.Map;

/** The uncompressed body of a broker's registration. */
public record RegisterBrokerBody(
    List<String> filterServerList, @JsonProperty("topicConfigSerializeWrapper") Topics topics) {
  /**
   * All of the broker's topics, or only those that changed.
   *
   * @param topicQueueMappingInfoMap a RocketMQ broker's static topics, which the name server passes
   *     on to clients
   */
  public record Topics(
      DataVersion dataVersion,
      Map<String, TopicConfig> topicConfigTable,
      Map<String, QueueMapping> topicQueueMappingInfoMap) {}
}
