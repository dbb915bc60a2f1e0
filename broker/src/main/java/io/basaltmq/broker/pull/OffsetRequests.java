package io.basaltmq.broker.pull;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import io.basaltmq.broker.metadata.Progress;
import io.basaltmq.broker.metadata.Topic;
import io.basaltmq.broker.metadata.Topics;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.Refusal;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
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
    routes.inPlace(connection -> this::commit, RequestCode.UPDATE_CONSUMER_OFFSET);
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
    Optional<LiveQueue> queue = find(header.topic, header.queueId);
    Topic topic = sources.topics().find(header.topic);
    Progress progress = topic == null ? null : sources.offsets().find(topic, header.consumerGroup);
    OptionalLong committed =
        progress == null ? OptionalLong.empty() : progress.committed(header.queueId);
    if (committed.isPresent()) {
      return offset(committed.getAsLong());
    }
    if (requireNonNullElse(header.setZeroIfNotFound, true) && queue.filter(isYoung).isPresent()) {
      return offset(0);
    }
    throw new Refusal(
        ResponseCode.QUERY_NOT_FOUND,
        "group %s has no offset in queue %d of %s",
        header.consumerGroup,
        header.queueId,
        header.topic);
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

  private void commit(Frame frame, Connection connection) {
    Commit header = frame.toCommand().header(Commit.class);
    Topic topic = sources.topics().require(header.topic);
    int queueId = topic.queue(header.queueId).id();
    if (sources.groups().find(header.consumerGroup) == null) {
      connection.retryAfter(sources.creation().group(header.consumerGroup));
      return;
    }
    sources.offsets().of(topic, header.consumerGroup).commit(queueId, header.commitOffset);
    connection.reply(Caller.of(frame), Command.success());
  }

  /** Empty for a queue that has never been used, which clients take as one that begins at 0. */
  private Optional<LiveQueue> find(String topicName, int queueId) {
    if (queueId < 0) {
      throw Refusal.invalid("queueId %d is negative", queueId);
    }
    Topic topic = sources.topics().find(topicName);
    if (topic == null) {
      Topics.checkIsLegal(topicName);
      return Optional.empty();
    }
    return Optional.ofNullable(topic.queues().find(queueId));
  }

  private static Command offset(long offset) {
    return Command.success().withHeader(new Offset(offset));
  }
}
