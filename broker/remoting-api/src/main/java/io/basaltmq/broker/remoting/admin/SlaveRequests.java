package io.basaltmq.broker.remoting.admin;

import com.google.common.collect.Maps;
import io.basaltmq.common.lifecycle.Service;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.namesrv.protocol.DataVersion;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.replication.CopiedFacts;
import io.basaltmq.replication.ReplicationStatus;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.timer.Timers;
import io.basaltmq.transaction.Transactions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Serves what slaves poll for. Ours want only the consumer offsets. The rest tells a RocketMQ
 * slave, in its own terms, which timers and transactions are done, in case it is promoted.
 */
public final class SlaveRequests {
  private static final String CHECKED_HALVES = Transactions.HALF_TOPIC + "@CID_RMQ_SYS_TRANS";
  private static final int TIMER_CHECKPOINT_BYTES = 7 * Long.BYTES;

  /** RocketMQ fires whole slots of its wheel, which are a second by default and at most. */
  private static final long SLOT_MILLIS = 1000;

  /** Lets a slave that keeps up acknowledge the log as it is now. */
  private static final Executor AFTER_A_MOMENT =
      CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS, Runnable::run);

  private record OffsetQuery(boolean consumersOnly) {}

  private record Count(long count, long timeStamp) {}

  /**
   * Of the timers below this offset of their queue, all that were due before this time are done.
   */
  private record Fired(long queueOffset, long beforeMillis) {}

  private final MetadataTables tables;
  private final MessageStore store;
  private final Timers timers;
  private final Transactions transactions;
  private final Supplier<ReplicationStatus> slaves;
  private final InstantSource clock;
  private final CopiedFacts<Fired> fired = new CopiedFacts<>();
  private final CopiedFacts<Long> settledBelow = new CopiedFacts<>();

  public SlaveRequests(
      MetadataTables tables,
      MessageStore store,
      Timers timers,
      Transactions transactions,
      Supplier<ReplicationStatus> slaves,
      InstantSource clock) {
    this.tables = tables;
    this.store = store;
    this.timers = timers;
    this.transactions = transactions;
    this.slaves = slaves;
    this.clock = clock;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onDeferred(
        RequestCode.ALL_CONSUMER_OFFSETS,
        disk,
        (request, peer) ->
            request.header(OffsetQuery.class).consumersOnly
                ? CompletableFuture.completedFuture(offsets(Optional.empty()))
                : noteSettled(disk)
                    .thenApplyAsync(noted -> offsets(settledBelow.newestFor(slaves.get())), disk));
    routes.onDeferred(
        RequestCode.TIMER_CHECKPOINT,
        disk,
        (request, peer) -> {
          noteFired();
          return CompletableFuture.supplyAsync(this::timerCheckpoint, AFTER_A_MOMENT);
        });
    routes.onBlocking(
        RequestCode.TIMER_COUNTS,
        disk,
        (request, peer) ->
            table(
                "timingCount",
                Maps.transformValues(
                    timers.pendingByTopic(), count -> new Count(count, clock.millis()))));
    // Delay levels are timers here.
    routes.on(RequestCode.ALL_DELAY_OFFSETS, (request, peer) -> table("offsetTable", Map.of()));
    routes.on(
        RequestCode.ALL_REQUEST_MODES,
        (request, peer) -> table("messageRequestModeMap", tables.requestModes()));
  }

  /** If that fails, an earlier note still holds. */
  private CompletableFuture<?> noteSettled(Executor disk) {
    // The views commit one by one, so only these halves are sure to be in the transactions' view.
    long halves = store.queues().of(Transactions.HALF_TOPIC).queue(0).maxOffset();
    return store
        .catchUpViews()
        .orTimeout(1, TimeUnit.SECONDS)
        .thenRunAsync(() -> noteSettledAmong(halves), disk)
        .handleAsync((noted, failure) -> failure == null, AFTER_A_MOMENT);
  }

  private void noteSettledAmong(long halves) {
    try {
      long below = Math.min(halves, transactions.settledBelow());
      settledBelow.add(store.log().end(), below);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Command offsets(Optional<Long> firstHalfToCheck) {
    Map<String, Map<Integer, Long>> table = new HashMap<>(tables.offsetTable().offsetTable());
    firstHalfToCheck.ifPresent(offset -> table.put(CHECKED_HALVES, Map.of(0, offset)));
    return table("offsetTable", table);
  }

  /** The order matters: each reading must still be true at the next. */
  private void noteFired() {
    if (timers.service().state() != Service.State.RUNNING) {
      return;
    }
    long seen = Math.max(0, timers.queueEnd() - timers.unseen());
    long before = clock.millis() - timers.overdueForMillis();
    fired.add(store.log().end(), new Fired(seen, before / SLOT_MILLIS * SLOT_MILLIS));
  }

  /** The time, an unused offset, twice the queue offset, and a version. */
  private Command timerCheckpoint() {
    Fired known =
        fired
            .newestFor(slaves.get())
            .orElseThrow(
                () ->
                    new Refusal(
                        Cause.BUSY,
                        "there is no timer checkpoint until the slaves have caught up"));
    long now = clock.millis();
    return Command.success()
        .withBody(
            ByteBuffer.allocate(TIMER_CHECKPOINT_BYTES)
                .putLong(known.beforeMillis)
                .putLong(0)
                .putLong(known.queueOffset)
                .putLong(known.queueOffset)
                .putLong(0)
                .putLong(now)
                .putLong(now)
                .array());
  }

  private Command table(String name, Map<?, ?> entries) {
    long now = clock.millis();
    return Command.success()
        .withJsonBody(Map.of(name, entries, "dataVersion", new DataVersion(now, 0L, now)));
  }
}
