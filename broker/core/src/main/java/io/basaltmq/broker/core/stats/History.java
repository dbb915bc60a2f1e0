package io.basaltmq.broker.core.stats;

import com.google.common.base.Ticker;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;

/**
 * One growing sum over the last ten minutes, and as it stood at the last two midnights. For any
 * thread.
 */
public final class History {
  private static final int SAMPLES_MAX = 601;

  private record Sample(long nanos, long sum) {}

  private final LongSupplier sum;
  private final Ticker ticker;
  private final Clock clock;
  private final Deque<Sample> newestFirst = new ArrayDeque<>();
  private LocalDate today;
  private long atMidnight;
  private long atMidnightBefore;

  public History(LongSupplier sum, Ticker ticker, Clock clock) {
    this.sum = sum;
    this.ticker = ticker;
    this.clock = clock;
    this.today = LocalDate.now(clock);
    newestFirst.push(new Sample(ticker.read(), sum.getAsLong()));
  }

  /** Call it once a second. */
  public synchronized void sample() {
    newestFirst.push(new Sample(ticker.read(), now()));
    if (newestFirst.size() > SAMPLES_MAX) {
      newestFirst.removeLast();
    }
    LocalDate date = LocalDate.now(clock);
    if (date.isAfter(today)) {
      today = date;
      atMidnightBefore = atMidnight;
      atMidnight = now();
    }
  }

  /** Over about this long, or since the start. */
  public synchronized double perSecond(Duration span) {
    long nanos = ticker.read();
    Sample from =
        newestFirst.stream()
            .filter(sample -> nanos - sample.nanos >= span.toNanos())
            .findFirst()
            .orElse(newestFirst.getLast());
    return (now() - from.sum) / Math.max(1, (nanos - from.nanos) / 1e9);
  }

  public long now() {
    return sum.getAsLong();
  }

  public synchronized long atMidnight() {
    return atMidnight;
  }

  public synchronized long atMidnightBefore() {
    return atMidnightBefore;
  }
}
