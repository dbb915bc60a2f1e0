package io.basaltmq.store.file.view;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Consumer;

/** Tells the operator how a rebuild, or a long replay, is coming along. */
final class ReplayReport {
  private static final long WORTH_TELLING_BYTES = 1L << 30;
  private static final int STEP_PERCENT = 5;

  private final long from;
  private final long to;
  private final String activity;
  private final Consumer<String> progress;
  private int toldPercent;

  ReplayReport(List<View> views, long logStart, long logEnd, Consumer<String> progress) {
    List<String> rebuilt =
        views.stream().filter(view -> view.checkpoint() == logStart).map(View::name).toList();
    this.from = views.stream().mapToLong(View::checkpoint).min().orElseThrow();
    this.to = logEnd;
    this.activity =
        rebuilt.isEmpty()
            ? "Replaying the commit log"
            : "Rebuilding " + String.join(" and ", rebuilt) + " from the commit log";
    this.progress = rebuilt.isEmpty() && to - from < WORTH_TELLING_BYTES ? line -> {} : progress;
    if (from < to) {
      tell(from);
    }
  }

  void reached(long logOffset) {
    if (logOffset == to || percentAt(logOffset) >= toldPercent + STEP_PERCENT) {
      tell(logOffset);
    }
  }

  private void tell(long logOffset) {
    toldPercent = percentAt(logOffset);
    long mebibytes = LongMath.divide(to - from, 1 << 20, RoundingMode.UP);
    progress.accept("%s: %d%% of %d MiB".formatted(activity, toldPercent, mebibytes));
  }

  private int percentAt(long logOffset) {
    return (int) (100 * (logOffset - from) / (to - from));
  }
}
