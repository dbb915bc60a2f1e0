package io.basaltmq.broker.remoting.admin;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.basaltmq.broker.core.admin.Ranges;
import io.basaltmq.broker.core.client.Subscription;
import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.QueueEntries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks into one topic's queues: their entries, their times, and how far all its groups have come.
 */
public final class QueueRequests {
  private record OfPair(String topic, String group) {}

  private record TimeSpan(
      MessageQueue messageQueue,
      long minTimeStamp,
      long maxTimeStamp,
      long consumeTimeStamp,
      long delayTime) {}

  private record TimeSpans(List<TimeSpan> consumeTimeSpanSet) {}

  private record Correction(String topic, String compareGroup, @Nullable String filterGroups) {}

  private record Corrections(Map<Integer, Long> correctionOffsets) {}

  private record Dump(
      String topic, int queueId, long index, int count, @Nullable String consumerGroup) {}

  /** {@code eval} says whether the group's subscription takes the message. */
  private record Entry(long physicOffset, int physicSize, long tagsCode, boolean eval) {}

  private record Entries(
      long minQueueIndex,
      long maxQueueIndex,
      List<Entry> queueData,
      Subscription.@Nullable Description subscriptionData,
      @Nullable String filterData) {}

  private static final int ENTRIES_MAX = 10_000;

  private final Reports.Sources from;

  public QueueRequests(Reports.Sources from) {
    this.from = from;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onBlocking(
        RequestCode.CONSUME_TIME_SPAN,
        disk,
        (request, peer) -> timeSpans(request.header(OfPair.class)));
    routes.onBlocking(
        RequestCode.CORRECTION_OFFSETS,
        disk,
        (request, peer) -> corrections(request.header(Correction.class)));
    routes.onBlocking(
        RequestCode.QUEUE_ENTRIES, disk, (request, peer) -> dump(request.header(Dump.class)));
  }

  private Command timeSpans(OfPair header) {
    Topic topic = from.topics().require(header.topic);
    Optional<Progress> progress = Optional.ofNullable(from.offsets().find(topic, header.group));
    return Command.success()
        .withJsonBody(
            new TimeSpans(
                IntStream.range(0, topic.config().writeQueueNums())
                    .mapToObj(topic::queue)
                    .map(
                        queue ->
                            timeSpan(
                                queue,
                                progress
                                    .map(known -> known.firstUnconsumed(queue))
                                    .orElse(queue.minOffset())))
                    .toList()));
  }

  private TimeSpan timeSpan(LiveQueue queue, long firstUnconsumed) {
    OffsetLookup lookup = from.lookup();
    long now = from.clock().millis();
    long first = lookup.storedAt(queue, queue.minOffset()).orElse(-1);
    return new TimeSpan(
        new MessageQueue(from.brokerName(), queue.id(), queue.topic().name()),
        first,
        lookup.storedAt(queue, queue.maxOffset() - 1).orElse(-1),
        lookup.storedAt(queue, firstUnconsumed - 1).orElse(first),
        now - lookup.storedAt(queue, firstUnconsumed).orElse(now));
  }

  /**
   * Each queue's lowest offset among the groups, or the largest number where the compared group is
   * lower still.
   */
  private Command corrections(Correction header) {
    Topic topic = from.topics().require(header.topic);
    List<String> leftOut =
        Splitter.on(',').trimResults().splitToList(Strings.nullToEmpty(header.filterGroups));
    Map<Integer, Long> lowest = new TreeMap<>();
    Maps.filterKeys(from.offsets().groupsOf(topic), group -> !leftOut.contains(group))
        .values()
        .forEach(
            progress ->
                progress
                    .committed()
                    .forEach(
                        (id, offset) -> {
                          if (offset >= topic.queues().queue(id).minOffset()) {
                            lowest.merge(id, offset, Math::min);
                          }
                        }));
    Progress compared = from.offsets().find(topic, header.compareGroup);
    if (compared != null) {
      lowest.replaceAll(
          (id, offset) -> offset > compared.committed(id).orElse(offset) ? Long.MAX_VALUE : offset);
    }
    return Command.success().withJsonBody(new Corrections(lowest));
  }

  private Command dump(Dump header) {
    LiveQueue queue = from.topics().require(header.topic).queue(header.queueId);
    Ranges.check("count", header.count, 1, ENTRIES_MAX);
    if (header.index < queue.minOffset() || header.index >= queue.maxOffset()) {
      throw new Refusal(
          Cause.NOT_FOUND,
          "queue %d of %s holds the offsets from %d and below %d, and not %d",
          queue.id(),
          header.topic,
          queue.minOffset(),
          queue.maxOffset(),
          header.index);
    }
    Optional<Subscription> subscription =
        Optional.ofNullable(header.consumerGroup)
            .flatMap(group -> from.clients().consumers().subscription(group, header.topic));
    List<Entry> entries = new ArrayList<>();
    var read = new QueueEntries(32);
    do {
      queue.read(header.index + entries.size(), header.count - entries.size(), read);
      for (int i = 0; i < read.count(); i++) {
        boolean taken =
            subscription.isPresent()
                && takes(
                    subscription.get().filter(),
                    queue,
                    header.index + entries.size(),
                    read.tagHash(i));
        entries.add(new Entry(read.logOffset(i), read.size(i), read.tagHash(i), taken));
      }
    } while (read.count() > 0 && entries.size() < header.count);
    String remark =
        header.consumerGroup != null && subscription.isEmpty()
            ? "%s@%s is not online!".formatted(header.consumerGroup, header.topic)
            : null;
    return Command.success()
        .withJsonBody(
            new Entries(
                queue.minOffset(),
                queue.maxOffset(),
                entries,
                subscription.map(Subscription::describe).orElse(null),
                remark));
  }

  private boolean takes(MessageFilter filter, LiveQueue queue, long offset, int tagHash) {
    return filter.matchesTag(tagHash)
        && (!filter.readsProperties()
            || from.lookup().peek(queue, offset, filter::matchesProperties).orElse(false));
  }
}
