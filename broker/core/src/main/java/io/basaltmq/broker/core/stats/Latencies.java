package io.basaltmq.broker.core.stats;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How long one kind of request takes, in whole milliseconds. For any thread. */
public final class Latencies {
  /** The requests of the last whole minute, or of the time since the start if there is none. */
  public final class Minute {
    private final long[] counts;

    private Minute(long[] counts) {
      this.counts = counts;
    }

    /** Both must be among the steps, or the second {@link Long#MAX_VALUE}. */
    public long countBetween(long fromMillis, long belowMillis) {
      int end = belowMillis == Long.MAX_VALUE ? STEPS.length : stepOf(belowMillis);
      return Arrays.stream(counts, stepOf(fromMillis), end).sum();
    }

    /** A time that this share of the requests kept to. */
    public long percentile(double share) {
      long left = (long) Math.ceil(share * Arrays.stream(counts).sum());
      for (int step = 0; step < STEPS.length - 1; step++) {
        left -= counts[step];
        if (left <= 0) {
          return Math.min(STEPS[step + 1] - 1, longest());
        }
      }
      return longest();
    }
  }

  private static final long MINUTE_NANOS = Duration.ofMinutes(1).toNanos();

  /** Where each counter begins: 0 to 9, 10 to 90 by tens, and so on up to 90 s. */
  private static final long[] STEPS =
      LongStream.concat(
              LongStream.of(0),
              LongStream.of(1, 10, 100, 1000, 10_000)
                  .flatMap(unit -> LongStream.rangeClosed(1, 9).map(digit -> digit * unit)))
          .toArray();

  private final LongAdder[] sums =
      Stream.generate(LongAdder::new).limit(STEPS.length).toArray(LongAdder[]::new);
  private final LongAccumulator longest = new LongAccumulator(Math::max, 0);
  private final Ticker ticker;
  private long minuteBeganNanos;
  private long[] atMinutesBegin = new long[STEPS.length];
  private @Nullable Minute last;

  public Latencies(Ticker ticker) {
    this.ticker = ticker;
    this.minuteBeganNanos = ticker.read();
  }

  public void add(long millis) {
    sums[stepOf(millis)].increment();
    longest.accumulate(millis);
  }

  /** Since the start. */
  public long longest() {
    return longest.get();
  }

  /** Call it once a second. */
  public synchronized void sample() {
    if (ticker.read() - minuteBeganNanos >= MINUTE_NANOS) {
      long[] now = read();
      long[] counts = new long[now.length];
      Arrays.setAll(counts, step -> now[step] - atMinutesBegin[step]);
      last = new Minute(counts);
      atMinutesBegin = now;
      minuteBeganNanos = ticker.read();
    }
  }

  public synchronized Minute lastMinute() {
    return last != null ? last : new Minute(read());
  }

  private long[] read() {
    return Arrays.stream(sums).mapToLong(LongAdder::sum).toArray();
  }

  private static int stepOf(long millis) {
    int found = Arrays.binarySearch(STEPS, Math.max(0, millis));
    return found >= 0 ? found : -found - 2;
  }
}
