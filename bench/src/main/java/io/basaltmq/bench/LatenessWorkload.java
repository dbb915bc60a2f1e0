package io.basaltmq.bench;

import io.basaltmq.bench.Figures.Better;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** How long after its due time a waiting consumer has a timer, on a lightly loaded broker. */
record LatenessWorkload(int perSecond, Duration duration, List<StockEngine> engines)
    implements Workload {
  private static final Duration LEAD_IN = Duration.ofSeconds(5);

  @Override
  public String title() {
    return String.format(
        Locale.ROOT,
        "timer-lateness: %,d timers of 256 B a second for %d s, to a long-polling consumer",
        perSecond,
        duration.toSeconds());
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return StockEngine.entrants(product, engines, StockEngine::timerSettings);
  }

  @Override
  public Figures measure(Site site) {
    try (Stage stage = site.stage()) {
      stage.startConsuming();
      Timers.warmUp(stage, (int) Math.min(Integer.MAX_VALUE, perSecond * duration.toSeconds()));
      // The same traffic goes before and after, so every measured timer fires under it.
      steady(stage, "the lead-in", LEAD_IN);
      Cohort measured = steady(stage, "the measurement", duration);
      steady(stage, "the lead-out", Timers.SHORT_DELAY);
      stage.awaitArrivals();

      var figures = new Figures();
      Samples lateness = measured.lateness();
      figures.millis("lateness min", lateness.percentile(0), Better.NEITHER);
      figures.millis("lateness p50", lateness.percentile(50), Better.LOWER);
      figures.millis("lateness p99", lateness.percentile(99), Better.LOWER);
      figures.millis("lateness p99.9", lateness.percentile(99.9), Better.LOWER);
      figures.millis("lateness max", lateness.percentile(100), Better.LOWER);
      figures.count("timers measured", measured.acknowledged());
      figures.count("of those, early", measured.early());
      stage.account(figures);
      return figures;
    }
  }

  private Cohort steady(Stage stage, String phase, Duration time) {
    Cohort cohort = stage.timersIn(Timers.SHORT_DELAY, phase);
    Sends sends = stage.pace(cohort, perSecond, new Samples());
    stage.lanes().runFor(time);
    stage.finish(sends);
    return cohort;
  }
}
