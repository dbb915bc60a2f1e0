package io.basaltmq.broker.remoting.pull;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Serves the offsets of queues and of their consumers. */
public final class OffsetRequests {
  private record OfQueue(String topic, int queueId) {}

  private record ByTime(
      String topic, int queueId, long timestamp, @Nullable Boundary boundaryType) {}

  private record Query(
      String consumerGroup, String topic, int queueId, @Nullable Boolean setZeroIfNotFound) {}

  private record Commit(String consumerGroup, String topic, int queueId, long commitOffset) {}

  private record Offset(long offset) {}

  private record Time(long timestamp) {}

  private enum Boundary {
    /** The first message at or after the time. */
    LOWER,
    /** The last message at or before it. */
    UPPER
  }

  private final PullHandler.Sources sources;
  private final OffsetLookup lookup;
  private final Predicate<LiveQueue> isYoung;

  public OffsetRequests(
      PullHandler.Sources sources, OffsetLookup lookup, Predicate<LiveQueue> isYoung) {
    this.sources = sources;
    this.lookup = lookup;
    this.isYoung = isYoung;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.on(RequestCode.MIN_OFFSET, (request, peer) -> ofQueue(request, LiveQueue::minOffset));
    routes.on(RequestCode.MAX_OFFSET, (request, peer) -> ofQueue(request, LiveQueue::maxOffset));
    routes.on(
        RequestCode.QUERY_CONSUMER_OFFSET, (request, peer) -> query(request.header(Query.class)));
    routes.on(
        RequestCode.UPDATE_CONSUMER_OFFSET,
        (request, peer) -> commit(request.header(Commit.class)));
    routes.onBlocking(
        RequestCode.OFFSET_BY_TIME, disk, (request, peer) -> byTime(request.header(ByTime.class)));
    routes.onBlocking(
        RequestCode.EARLIEST_STORE_TIME,
        disk,
        (request, peer) -> earliest(request.header(OfQueue.class)));
  }

  private Command ofQueue(Command request, ToLongFunction<LiveQueue> end) {
    OfQueue header = request.header(OfQueue.class);
    return offset(find(header.topic, header.queueId).map(end::applyAsLong).orElse(0L));
  }

  private Command byTime(ByTime header) {
    return offset(
        find(header.topic, header.queueId).map(queue -> search(queue, header)).orElse(0L));
  }

  private long search(LiveQueue queue, ByTime header) {
    if (header.boundaryType != Boundary.UPPER) {
      return lookup.firstStoredFrom(queue, header.timestamp);
    }
    long firstLater = lookup.firstStoredFrom(queue, LongMath.saturatedAdd(header.timestamp, 1));
    return Math.max(firstLater - 1, queue.minOffset());
  }

  private Command earliest(OfQueue header) {
    long millis =
        find(header.topic, header.queueId)
            .map(queue -> lookup.storedAt(queue, queue.minOffset()).orElse(-1))
            .orElse(-1L);
    return Command.success().withHeader(new Time(millis));
  }

  private Command query(Query header) {
    checkQueueId(header.queueId);
    Topics.checkIsLegal(header.topic);
    Topic topic = sources.topics().find(header.topic);
    OptionalLong start = topic == null ? OptionalLong.empty() : startOf(topic, header);
    return offset(
        start.orElseThrow(
            () ->
                new Refusal(
                    Cause.NOT_FOUND,
                    "group %s has no offset in queue %d of %s",
                    header.consumerGroup,
                    header.queueId,
                    header.topic)));
  }

  /**
   * Empty leaves the choice to the client, which then asks for the queue's end and skips whatever
   * has arrived in between. So it gets that choice only where there are old messages to skip.
   */
  private OptionalLong startOf(Topic topic, Query header) {
    Progress progress = sources.offsets().find(topic, header.consumerGroup);
    OptionalLong committed =
        progress == null ? OptionalLong.empty() : progress.committed(header.queueId);
    if (committed.isPresent()
        || !requireNonNullElse(header.setZeroIfNotFound, true)
        || header.queueId >= topic.queueCount()) {
      return committed;
    }
    LiveQueue queue = topic.queue(header.queueId);
    // Emptiness first: a message that arrives after that test makes the queue a young one.
    boolean hasOldMessages = queue.minOffset() < queue.maxOffset() && !isYoung.test(queue);
    return hasOldMessages && !topic.isForRetries()
        ? OptionalLong.empty()
        : OptionalLong.of(queue.minOffset());
  }

  /**
   * Tells the queues that a new group reads from their first message. Applications lean on this: a
   * consumer that starts just after its producer misses nothing.
   *
   * @param recentLogBytes how much of the log's end counts as still being in memory
   */
  public static Predicate<LiveQueue> youngQueues(CommitLog log, LongSupplier recentLogBytes) {
    return queue -> {
      long first = OffsetLookup.logOffsetOf(queue, 0);
      return first >= 0 && log.end() - first <= recentLogBytes.getAsLong();
    };
  }

  private Command commit(Commit header) {
    Topic topic = sources.topics().require(header.topic);
    int queueId = topic.queue(header.queueId).id();
    sources.groups().require(header.consumerGroup);
    sources.offsets().of(topic, header.consumerGroup).commit(queueId, header.commitOffset);
    return Command.success();
  }

  /** Empty for a queue that has never been used, which clients take as one that begins at 0. */
  private Optional<LiveQueue> find(String topicName, int queueId) {
    checkQueueId(queueId);
    Topic topic = sources.topics().find(topicName);
    if (topic == null) {
      Topics.checkIsLegal(topicName);
      return Optional.empty();
    }
    return Optional.ofNullable(topic.queues().find(queueId));
  }

  private static void checkQueueId(int queueId) {
    if (queueId < 0) {
      throw Refusal.invalid("queueId %d is negative", queueId);
    }
  }

  private static Command offset(long offset) {
    return Command.success().withHeader(new Offset(offset));
  }
}
