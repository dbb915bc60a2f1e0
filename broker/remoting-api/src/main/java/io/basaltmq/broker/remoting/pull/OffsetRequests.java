package io.basaltmq.broker.remoting.pull;

import static java.util.Objects.requireNonNullElse;

import io.basaltmq.broker.core.pull.QueueOffsets;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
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

  private final QueueOffsets offsets;

  public OffsetRequests(QueueOffsets offsets) {
    this.offsets = offsets;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.on(RequestCode.MIN_OFFSET, (request, peer) -> offset(ofQueue(request, offsets::min)));
    routes.on(RequestCode.MAX_OFFSET, (request, peer) -> offset(ofQueue(request, offsets::max)));
    // It begins on the event loop, and so sees the commits that came before it.
    routes.onDeferred(
        RequestCode.QUERY_CONSUMER_OFFSET,
        Runnable::run,
        (request, peer) -> query(request.header(Query.class)));
    routes.on(
        RequestCode.UPDATE_CONSUMER_OFFSET,
        (request, peer) -> commit(request.header(Commit.class)));
    routes.onBlocking(
        RequestCode.OFFSET_BY_TIME, disk, (request, peer) -> byTime(request.header(ByTime.class)));
    routes.onBlocking(
        RequestCode.EARLIEST_STORE_TIME,
        disk,
        (request, peer) ->
            Command.success().withHeader(new Time(ofQueue(request, offsets::earliestMillis))));
  }

  private static long ofQueue(Command request, BiFunction<String, Integer, Long> query) {
    OfQueue header = request.header(OfQueue.class);
    return query.apply(header.topic, header.queueId);
  }

  private Command byTime(ByTime header) {
    return offset(
        header.boundaryType == Boundary.UPPER
            ? offsets.lastUpTo(header.topic, header.queueId, header.timestamp)
            : offsets.firstFrom(header.topic, header.queueId, header.timestamp));
  }

  private CompletableFuture<Command> query(Query header) {
    boolean mayBegin = requireNonNullElse(header.setZeroIfNotFound, true);
    return offsets
        .start(header.consumerGroup, header.topic, header.queueId, mayBegin)
        .thenApply(OffsetRequests::offset);
  }

  private Command commit(Commit header) {
    offsets.commit(header.consumerGroup, header.topic, header.queueId, header.commitOffset);
    return Command.success();
  }

  private static Command offset(long offset) {
    return Command.success().withHeader(new Offset(offset));
  }
}
