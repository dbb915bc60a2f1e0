package io.basaltmq.bench;

import io.basaltmq.bench.Cohort.Kind;
import io.basaltmq.bench.Figures.Better;
import java.util.List;
import java.util.Locale;

/** Many timers with one due time. */
record BurstWorkload(int timers, List<StockEngine> engines) implements Workload {
  /** The lead is a multiple of what sending should take, since a broker may index afterwards. */
  private static final double LEAD_FACTOR = 2;

  private static final int LEAD_EXTRA_SECONDS = 5;

  /** A burst takes paths that steady timers do not, so only bursts warm a broker for it. */
  private static final int WARMUP_BURSTS = 2;

  private record Burst(Cohort timers, double setPerSecond, long leadMillis, Meter.Reading firing) {}

  @Override
  public String title() {
    return String.format(Locale.ROOT, "timer-burst: %,d timers of 256 B, all due at once", timers);
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return StockEngine.entrants(product, engines, StockEngine::timerSettings);
  }

  @Override
  public List<Goal> goals() {
    return List.of(Goal.of("Timer burst", "due to last delivery, ms", 4));
  }

  @Override
  public Figures measure(Site site) {
    try (Stage stage = site.stage()) {
      stage.startConsuming();
      double rate = Timers.warmUp(stage, timers);
      Burst first = burst(site, stage, rate);
      for (int i = 1; i < WARMUP_BURSTS; i++) {
        burst(site, stage, first.setPerSecond);
      }
      Burst measured = burst(site, stage, first.setPerSecond);
      Cohort burst = measured.timers;

      var figures = new Figures();
      figures.millis("due to first delivery", burst.lateness().percentile(0), Better.NEITHER);
      figures.millis("due to last delivery", burst.lateness().percentile(100), Better.LOWER);
      figures.millis("  in the first burst", first.timers.lateness().percentile(100), Better.LOWER);
      measured.firing.addCpuTo(figures, "timer", timers);
      figures.add("timers set/s", measured.setPerSecond, "%,.0f", Better.HIGHER);
      figures.count("of the burst, early", burst.early());
      figures.note(
          measured.leadMillis > 0
              ? "the last timer was set %,d ms before the due time"
              : "SET LATE: the last timer was set %,d ms after the due time",
          Math.abs(measured.leadMillis));
      stage.account(figures);
      return figures;
    }
  }

  private Burst burst(Site site, Stage stage, double sendsPerSecond) {
    long leadSeconds = (long) (LEAD_FACTOR * timers / sendsPerSecond) + LEAD_EXTRA_SECONDS;
    long start = stage.cohorts().nowMillis();
    // A whole second, which stock's wheel does not round.
    long due = (start / 1000 + leadSeconds) * 1000;
    Cohort burst = stage.cohorts().add("the fill", Kind.TIMER, index -> due);
    stage.send(burst, timers);
    long filled = stage.cohorts().nowMillis();
    stage.runUntilMillis(due);
    Meter.Reading firing = site.meter().measure(stage::awaitArrivals);
    return new Burst(burst, timers * 1e3 / Math.max(1, filled - start), due - filled, firing);
  }
}
