package io.basaltmq.cli.text;

import com.google.common.base.Ticker;
import io.basaltmq.common.lifecycle.Pace;
import io.basaltmq.store.file.inspect.ProgressListener;
import java.io.PrintWriter;
import java.time.Duration;

/** Says every few seconds how far long work has come. Short work prints nothing. */
public final class ProgressLines implements ProgressListener {
  private static final Duration PERIOD = Duration.ofSeconds(2);

  private final PrintWriter err;
  private final Pace lines;

  public ProgressLines(PrintWriter err) {
    this(err, Ticker.systemTicker());
  }

  ProgressLines(PrintWriter err, Ticker ticker) {
    this.err = err;
    this.lines = new Pace(ticker);
  }

  @Override
  public void reached(String activity, long doneBytes, long totalBytes) {
    if (lines.isDue(PERIOD)) {
      tell(activity, doneBytes, totalBytes, Amounts.bytes(totalBytes));
    }
  }

  public void counted(String activity, long done, long total, String noun) {
    if (lines.isDue(PERIOD)) {
      tell(activity, done, total, Amounts.of(total, noun));
    }
  }

  private void tell(String activity, long done, long total, String whole) {
    lines.restart();
    err.println(
        Printable.line(
            activity + ": " + Math.min(100, 100 * done / Math.max(1, total)) + "% of " + whole));
  }
}
