package io.basaltmq.broker.remoting.admin;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.basaltmq.broker.core.admin.ProgressReports;
import io.basaltmq.common.config.ValueType;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Serves {@link ProgressReports} in RocketMQ's tables. */
public final class ProgressRequests {

  private record OfGroup(
      String consumerGroup, @Nullable String topic, @Nullable String topicList) {}

  private record QueueLag(
      long brokerOffset, long consumerOffset, long pullOffset, long lastTimestamp) {}

  private record ConsumeStats(Map<MessageQueue, QueueLag> offsetTable, double consumeTps) {}

  private record OfAllGroups(@JsonProperty("isOrder") boolean orderedOnly) {}

  private record AllConsumeStats(
      List<Map<String, List<ConsumeStats>>> consumeStatsList,
      String brokerAddr,
      long totalDiff,
      long totalInflightDiff) {}

  private final ProgressReports reports;
  private final String brokerName;
  private final String brokerAddress;

  public ProgressRequests(ProgressReports reports, String brokerName, String brokerAddress) {
    this.reports = reports;
    this.brokerName = brokerName;
    this.brokerAddress = brokerAddress;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onBlocking(
        RequestCode.CONSUME_STATS,
        disk,
        (request, peer) -> consumeStats(request.header(OfGroup.class)));
    routes.onBlocking(
        RequestCode.ALL_CONSUME_STATS,
        disk,
        (request, peer) -> allConsumeStats(request.header(OfAllGroups.class).orderedOnly));
  }

  private Command consumeStats(OfGroup header) {
    String names = Strings.isNullOrEmpty(header.topicList) ? header.topic : header.topicList;
    return Command.success()
        .withJsonBody(
            statsOf(
                names == null || names.isBlank()
                    ? reports.of(header.consumerGroup)
                    : reports.of(header.consumerGroup, ValueType.items(names))));
  }

  private Command allConsumeStats(boolean orderedOnly) {
    Map<String, List<ProgressReports.Positions>> byGroup = reports.ofAll(orderedOnly);
    List<ProgressReports.Position> queues =
        byGroup.values().stream()
            .flatMap(List::stream)
            .flatMap(each -> each.queues().stream())
            .toList();
    return Command.success()
        .withJsonBody(
            new AllConsumeStats(
                byGroup.entrySet().stream()
                    .map(
                        each ->
                            Map.of(each.getKey(), Lists.transform(each.getValue(), this::statsOf)))
                    .toList(),
                brokerAddress,
                queues.stream().mapToLong(queue -> queue.end() - queue.consumed()).sum(),
                queues.stream().mapToLong(queue -> queue.pulled() - queue.consumed()).sum()));
  }

  private ConsumeStats statsOf(ProgressReports.Positions positions) {
    Map<MessageQueue, QueueLag> table = new LinkedHashMap<>();
    for (ProgressReports.Position at : positions.queues()) {
      table.put(
          new MessageQueue(brokerName, at.queueId(), at.topic()),
          new QueueLag(at.end(), at.consumed(), at.pulled(), at.lastStoredAtMillis()));
    }
    return new ConsumeStats(table, positions.pulledPerSecond());
  }
}
