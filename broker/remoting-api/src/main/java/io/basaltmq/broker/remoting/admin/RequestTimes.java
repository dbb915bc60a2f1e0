package io.basaltmq.broker.remoting.admin;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableSortedMap;
import io.basaltmq.broker.core.stats.Latencies;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.ReplyListener;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** The times of sends and pulls, from when each is taken up until it is answered. */
final class RequestTimes implements ReplyListener {
  /** RocketMQ's names for the ranges, by the millisecond at which each begins. */
  private static final ImmutableSortedMap<Long, String> RANGES =
      ImmutableSortedMap.<Long, String>naturalOrder()
          .put(0L, "<=0ms")
          .put(1L, "0~10ms")
          .put(10L, "10~50ms")
          .put(50L, "50~100ms")
          .put(100L, "100~200ms")
          .put(200L, "200~500ms")
          .put(500L, "500ms~1s")
          .put(1000L, "1~2s")
          .put(2000L, "2~3s")
          .put(3000L, "3~4s")
          .put(4000L, "4~5s")
          .put(5000L, "5~10s")
          .put(10_000L, "10s~")
          .buildOrThrow();

  private final Ticker ticker;
  private final Latencies sends;
  private final Latencies pulls;

  RequestTimes(Ticker ticker) {
    this.ticker = ticker;
    this.sends = new Latencies(ticker);
    this.pulls = new Latencies(ticker);
  }

  @Override
  public void replied(Caller caller, int responseCode, boolean held) {
    switch (caller.requestCode()) {
      case RequestCode.SEND, RequestCode.SEND_COMPACT, RequestCode.SEND_BATCH ->
          sends.add(millisOf(caller));
      case RequestCode.PULL, RequestCode.LITE_PULL -> {
        // A long poll's time is that of the next message.
        if (!held) {
          pulls.add(millisOf(caller));
        }
      }
      default -> {}
    }
  }

  private long millisOf(Caller caller) {
    return TimeUnit.NANOSECONDS.toMillis(ticker.read() - caller.takenAtNanos());
  }

  void sample() {
    sends.sample();
  }

  void addTo(Map<String, Object> table) {
    Latencies.Minute minute = sends.lastMinute();
    var distribution = new StringBuilder();
    RANGES.forEach(
        (from, name) -> {
          long below = Objects.requireNonNullElse(RANGES.higherKey(from), Long.MAX_VALUE);
          distribution.append("[%s]:%s ".formatted(name, minute.countBetween(from, below)));
        });
    table.put("putMessageDistributeTime", distribution.toString());
    table.put("putLatency99", minute.percentile(0.99) + ".00");
    table.put("putLatency999", minute.percentile(0.999) + ".00");
    table.put("putMessageEntireTimeMax", sends.longest());
    table.put("getMessageEntireTimeMax", pulls.longest());
  }
}
