package io.basaltmq.broker.metadata;

import com.google.common.base.Ticker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.TimeUnit;

/** Events per second over about the last minute. */
final class Rate {
  private static final long WINDOW_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Ticker ticker;
  private long windowStart;
  private long current;
  private long previous;

  Rate(Ticker ticker) {
    this.ticker = ticker;
    this.windowStart = ticker.read();
  }

  synchronized void add(int events) {
    advance();
    current += events;
  }

  synchronized double perSecond() {
    double previousShare = 1 - (double) advance() / WINDOW_NANOS;
    return (current + previous * previousShare) / TimeUnit.NANOSECONDS.toSeconds(WINDOW_NANOS);
  }

  /** Returns the age of the current window. */
  @CanIgnoreReturnValue
  private long advance() {
    long age = ticker.read() - windowStart;
    if (age >= WINDOW_NANOS) {
      previous = age < 2 * WINDOW_NANOS ? current : 0;
      current = 0;
      windowStart += age - age % WINDOW_NANOS;
    }
    return age % WINDOW_NANOS;
  }
}
