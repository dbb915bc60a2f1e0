package io.basaltmq.common.lifecycle;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Tells a {@link Worker} when periodic work is due, by a clock that never steps. */
public final class Pace {
  private final Ticker ticker;
  private long lastNanos;

  public Pace(Ticker ticker) {
    this.ticker = ticker;
    this.lastNanos = ticker.read();
  }

  /** Begins a new period. */
  public void restart() {
    lastNanos = ticker.read();
  }

  public boolean isDue(Duration period) {
    return millisUntilDue(period) == 0;
  }

  public long millisUntilDue(Duration period) {
    return Math.max(
        0, period.toMillis() - TimeUnit.NANOSECONDS.toMillis(ticker.read() - lastNanos));
  }
}
