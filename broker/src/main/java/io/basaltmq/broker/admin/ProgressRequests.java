package io.basaltmq.broker.admin;

import com.google.common.base.Strings;
import io.basaltmq.broker.metadata.ConsumerOffsets;
import io.basaltmq.broker.metadata.Progress;
import io.basaltmq.broker.metadata.Topic;
import io.basaltmq.broker.metadata.Topics;
import io.basaltmq.common.config.ValueType;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.MessageQueue;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports where a topic's queues stand, and how far behind a group is. */
public final class ProgressRequests {
  private record OfTopic(String topic) {}

  private record QueueSpan(long minOffset, long maxOffset, long lastUpdateTimestamp) {}

  private record TopicStats(Map<MessageQueue, QueueSpan> offsetTable) {}

  private record OfGroup(
      String consumerGroup, @Nullable String topic, @Nullable String topicList) {}

  private record QueueLag(
      long brokerOffset, long consumerOffset, long pullOffset, long lastTimestamp) {}

  private record ConsumeStats(Map<MessageQueue, QueueLag> offsetTable, double consumeTps) {}

  private final String brokerName;
  private final Topics topics;
  private final ConsumerOffsets offsets;
  private final OffsetLookup lookup;

  public ProgressRequests(
      String brokerName, Topics topics, ConsumerOffsets offsets, OffsetLookup lookup) {
    this.brokerName = brokerName;
    this.topics = topics;
    this.offsets = offsets;
    this.lookup = lookup;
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
    return Command.success().withJsonBody(new TopicStats(table));
  }

  private Command consumeStats(OfGroup header) {
    Map<MessageQueue, QueueLag> table = new LinkedHashMap<>();
    double perSecond = 0;
    for (Topic topic : topicsAskedFor(header)) {
      Optional<Progress> progress = Optional.ofNullable(offsets.find(topic, header.consumerGroup));
      for (int id = 0; id < topic.config().readQueueNums(); id++) {
        table.put(
            new MessageQueue(brokerName, id, topic.name()),
            lag(topic.queues().queue(id), progress));
      }
      perSecond += progress.map(Progress::pulledPerSecond).orElse(0.0);
    }
    return Command.success().withJsonBody(new ConsumeStats(table, perSecond));
  }

  private List<Topic> topicsAskedFor(OfGroup header) {
    String names = Strings.isNullOrEmpty(header.topicList) ? header.topic : header.topicList;
    return names == null || names.isBlank()
        ? offsets.topicsOf(header.consumerGroup).toList()
        : ValueType.items(names)
            .distinct()
            .flatMap(name -> Stream.ofNullable(topics.find(name)))
            .toList();
  }

  private QueueLag lag(LiveQueue queue, Optional<Progress> progress) {
    long committed = progress.map(known -> known.committed(queue.id()).orElse(0)).orElse(0L);
    long pulled = progress.map(known -> known.pulled(queue.id()).orElse(0)).orElse(0L);
    return new QueueLag(
        queue.maxOffset(),
        committed,
        Math.max(committed, pulled),
        lookup.storedAt(queue, committed - 1).orElse(0));
  }
}
