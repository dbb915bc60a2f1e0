package io.basaltmq.replication;

import com.google.common.base.Ticker;
import java.util.concurrent.TimeUnit;

/** The bytes of the last whole second. For any thread. */
final class ByteRate {
  private final Ticker ticker;
  private long second;
  private long inThisSecond;
  private long inLastSecond;

  ByteRate(Ticker ticker) {
    this.ticker = ticker;
  }

  synchronized void add(int bytes) {
    advance();
    inThisSecond += bytes;
  }

  synchronized long perSecond() {
    advance();
    return inLastSecond;
  }

  private void advance() {
    long now = TimeUnit.NANOSECONDS.toSeconds(ticker.read());
    if (now != second) {
      inLastSecond = now == second + 1 ? inThisSecond : 0;
      inThisSecond = 0;
      second = now;
    }
  }
}
