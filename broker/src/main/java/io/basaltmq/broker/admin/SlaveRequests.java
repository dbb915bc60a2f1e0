package io.basaltmq.broker.admin;

import com.google.common.collect.Maps;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.route.DataVersion;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.timer.Timers;
import io.basaltmq.transaction.Transactions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;

/**
 * Serves what slaves poll for. Ours want only the consumer offsets. The rest tells a RocketMQ
 * slave, in its own terms, which timers and transactions are done, in case it is promoted.
 */
public final class SlaveRequests {
  private static final String CHECKER_GROUP = "CID_RMQ_SYS_TRANS";
  private static final int TIMER_CHECKPOINT_BYTES = 7 * Long.BYTES;

  /** RocketMQ fires whole slots of its wheel, which are a second by default and at most. */
  private static final long SLOT_MILLIS = 1000;

  private record Count(long count, long timeStamp) {}

  private final MetadataTables tables;
  private final Timers timers;
  private final Transactions transactions;
  private final InstantSource clock;

  public SlaveRequests(
      MetadataTables tables, Timers timers, Transactions transactions, InstantSource clock) {
    this.tables = tables;
    this.timers = timers;
    this.transactions = transactions;
    this.clock = clock;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onBlocking(RequestCode.ALL_CONSUMER_OFFSETS, disk, (request, peer) -> offsets());
    routes.on(RequestCode.TIMER_CHECKPOINT, (request, peer) -> timerCheckpoint());
    routes.onBlocking(
        RequestCode.TIMER_COUNTS,
        disk,
        (request, peer) ->
            table(
                "timingCount",
                Maps.transformValues(
                    timers.pendingByTopic(), count -> new Count(count, clock.millis()))));
    // Delay levels are timers here, and every group pulls.
    routes.on(RequestCode.ALL_DELAY_OFFSETS, (request, peer) -> table("offsetTable", Map.of()));
    routes.on(
        RequestCode.ALL_REQUEST_MODES, (request, peer) -> table("messageRequestModeMap", Map.of()));
  }

  private Command offsets() throws IOException {
    Map<String, Map<Integer, Long>> table = new HashMap<>(tables.offsetTable().offsetTable());
    table.put(
        Transactions.HALF_TOPIC + "@" + CHECKER_GROUP, Map.of(0, transactions.settledBelow()));
    return table("offsetTable", table);
  }

  /**
   * The time before which all have fired, an unused offset, twice the timer queue's end, and a
   * version.
   */
  private Command timerCheckpoint() {
    long now = clock.millis();
    long firedBefore =
        (now - timers.overdueForMillis() - timers.unseenForMillis()) / SLOT_MILLIS * SLOT_MILLIS;
    long queueEnd = timers.queueEnd();
    return Command.success()
        .withBody(
            ByteBuffer.allocate(TIMER_CHECKPOINT_BYTES)
                .putLong(firedBefore)
                .putLong(0)
                .putLong(queueEnd)
                .putLong(queueEnd)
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
