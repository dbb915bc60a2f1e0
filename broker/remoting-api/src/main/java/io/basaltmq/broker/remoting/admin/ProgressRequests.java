package io.basaltmq.broker.remoting.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.config.ValueType;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports where a topic's queues stand, and how far behind a group is. */
public final class ProgressRequests {
  private record OfTopic(String topic) {}

  private record QueueSpan(long minOffset, long maxOffset, long lastUpdateTimestamp) {}

  private record TopicStats(Map<MessageQueue, QueueSpan> offsetTable, double topicPutTps) {}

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

  private final String brokerName;
  private final String brokerAddress;
  private final Topics topics;
  private final Groups groups;
  private final ConsumerOffsets offsets;
  private final Consumers consumers;
  private final Activity activity;
  private final OffsetLookup lookup;

  public ProgressRequests(Reports.Sources from, String brokerAddress) {
    this.brokerName = from.brokerName();
    this.brokerAddress = brokerAddress;
    this.topics = from.topics();
    this.groups = from.groups();
    this.offsets = from.offsets();
    this.consumers = from.clients().consumers();
    this.activity = from.activity();
    this.lookup = from.lookup();
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onBlocking(
        RequestCode.TOPIC_STATS,
        disk,
        (request, peer) -> topicStats(request.header(OfTopic.class).topic));
    routes.onBlocking(
        RequestCode.CONSUME_STATS,
        disk,
        (request, peer) -> consumeStats(request.header(OfGroup.class)));
    routes.onBlocking(
        RequestCode.ALL_CONSUME_STATS,
        disk,
        (request, peer) -> allConsumeStats(request.header(OfAllGroups.class).orderedOnly));
  }

  private Command topicStats(String name) {
    Topic topic = topics.require(name);
    Map<MessageQueue, QueueSpan> table = new LinkedHashMap<>();
    for (int id = 0; id < topic.queueCount(); id++) {
      LiveQueue queue = topic.queues().queue(id);
      long max = queue.maxOffset();
      table.put(
          new MessageQueue(brokerName, id, name),
          new QueueSpan(queue.minOffset(), max, lookup.storedAt(queue, max - 1).orElse(0)));
    }
    return Command.success()
        .withJsonBody(new TopicStats(table, topic.sends().messagesPerSecond(activity.nowNanos())));
  }

  private Command consumeStats(OfGroup header) {
    return Command.success().withJsonBody(statsOf(header.consumerGroup, topicsAskedFor(header)));
  }

  private Command allConsumeStats(boolean orderedOnly) {
    Map<String, List<ConsumeStats>> byGroup = new TreeMap<>();
    groups.all().forEach(group -> byGroup.put(group.groupName(), new ArrayList<>()));
    offsets
        .all()
        .filter(
            pair ->
                byGroup.containsKey(pair.group())
                    && !pair.progress().committed().isEmpty()
                    && (!orderedOnly || pair.topic().config().order())
                    && !consumers.hasLeft(pair.group(), pair.topic().name()))
        .forEach(
            pair ->
                requireNonNull(byGroup.get(pair.group()))
                    .add(statsOf(pair.group(), List.of(pair.topic()))));
    List<QueueLag> queues =
        byGroup.values().stream()
            .flatMap(List::stream)
            .flatMap(stats -> stats.offsetTable.values().stream())
            .toList();
    return Command.success()
        .withJsonBody(
            new AllConsumeStats(
                byGroup.entrySet().stream()
                    .map(each -> Map.of(each.getKey(), each.getValue()))
                    .toList(),
                brokerAddress,
                queues.stream().mapToLong(queue -> queue.brokerOffset - queue.consumerOffset).sum(),
                queues.stream().mapToLong(queue -> queue.pullOffset - queue.consumerOffset).sum()));
  }

  private ConsumeStats statsOf(String group, List<Topic> chosen) {
    Map<MessageQueue, QueueLag> table = new LinkedHashMap<>();
    double perSecond = 0;
    for (Topic topic : chosen) {
      Optional<Progress> progress = Optional.ofNullable(offsets.find(topic, group));
      for (int id = 0; id < topic.config().readQueueNums(); id++) {
        table.put(
            new MessageQueue(brokerName, id, topic.name()),
            lag(topic.queues().queue(id), progress));
      }
      perSecond +=
          progress.map(known -> known.pulls().messagesPerSecond(activity.nowNanos())).orElse(0.0);
    }
    return new ConsumeStats(table, perSecond);
  }

  private List<Topic> topicsAskedFor(OfGroup header) {
    String names = Strings.isNullOrEmpty(header.topicList) ? header.topic : header.topicList;
    return names == null || names.isBlank()
        ? topicsOf(header.consumerGroup)
        : ValueType.items(names)
            .distinct()
            .flatMap(name -> Stream.ofNullable(topics.find(name)))
            .toList();
  }

  /**
   * Admin tools fail on an empty table if the group is offline, so it then shows its retry topic.
   */
  private List<Topic> topicsOf(String group) {
    List<Topic> consumed =
        offsets.topicsOf(group).filter(topic -> !consumers.hasLeft(group, topic.name())).toList();
    return consumed.isEmpty() && groups.find(group) != null && !consumers.groups().contains(group)
        ? Stream.ofNullable(topics.find(Names.RETRY_PREFIX + group)).toList()
        : consumed;
  }

  private QueueLag lag(LiveQueue queue, Optional<Progress> progress) {
    long committed = progress.map(known -> known.committed(queue.id()).orElse(0)).orElse(0L);
    long pulled = progress.map(known -> known.pulled(queue.id()).orElse(0)).orElse(0L);
    // Tools take the lag from this offset, so it moves on by the pops that are acknowledged past
    // it.
    long consumed =
        Math.max(
            committed,
            Math.min(
                pulled,
                committed + progress.map(known -> known.acknowledgedAhead(queue.id())).orElse(0L)));
    return new QueueLag(
        queue.maxOffset(),
        consumed,
        Math.max(committed, pulled),
        lookup.storedAt(queue, committed - 1).orElse(0));
  }
}
