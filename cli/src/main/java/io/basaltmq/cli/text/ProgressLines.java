package io.basaltmq.cli.text;

import com.google.common.base.Ticker;
import io.basaltmq.store.file.inspect.Headway;
import java.io.PrintWriter;
import java.time.Duration;

/** Says every few seconds how far long work has come. Short work prints nothing. */
public final class ProgressLines implements Headway {
  private static final Duration PERIOD = Duration.ofSeconds(2);

  private final PrintWriter err;
  private final Ticker ticker;
  private long toldAt;

  public ProgressLines(PrintWriter err) {
    this(err, Ticker.systemTicker());
  }

  ProgressLines(PrintWriter err, Ticker ticker) {
    this.err = err;
    this.ticker = ticker;
    this.toldAt = ticker.read();
  }

  @Override
  public void reached(String activity, long doneBytes, long totalBytes) {
    if (isDue()) {
      tell(activity, doneBytes, totalBytes, Amounts.bytes(totalBytes));
    }
  }

  public void counted(String activity, long done, long total, String noun) {
    if (isDue()) {
      tell(activity, done, total, Amounts.of(total, noun));
    }
  }

  private boolean isDue() {
    return ticker.read() - toldAt >= PERIOD.toNanos();
  }

  private void tell(String activity, long done, long total, String whole) {
    toldAt = ticker.read();
    err.println(
        Printable.line(
            activity + ": " + Math.min(100, 100 * done / Math.max(1, total)) + "% of " + whole));
  }
}
