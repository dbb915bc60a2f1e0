package io.basaltmq.bench;

import io.basaltmq.bench.Cohort.Kind;
import io.basaltmq.bench.Figures.Better;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Switches the timer engine to files and back, under steady sends and short timers. */
record SwitchWorkload(int timers, int perSecond) implements Workload {
  private static final int UPDATE_CONFIG = 25;
  private static final String ENGINE_KEY = "timerRocksDBEnable";
  private static final Duration REST = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration SWITCH_MAX = Duration.ofMinutes(5);

  private record Span(String name, long fromMicros, long toMicros) {}

  @Override
  public String title() {
    return String.format(
        Locale.ROOT,
        "timer-switch: %,d pending timers, under %,d sends and as many short timers a second",
        timers,
        perSecond);
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return product.oursOnly(Map.of(ENGINE_KEY, "true"), List.of());
  }

  @Override
  public Figures measure(Site site) {
    try (Stage stage = site.stage()) {
      stage.startConsuming();
      stage.send(Timers.parked(stage), timers);
      Timers.warmUp(stage, timers);

      var latencies = new Samples();
      Cohort fired = stage.timersIn(Timers.SHORT_DELAY, "the short timers");
      Sends timerSends = stage.pace(fired, perSecond, latencies);
      Sends sends =
          stage.pace(stage.cohorts().add("the sends", Kind.MESSAGE), perSecond, latencies);
      stage.lanes().runFor(REST);
      List<Span> spans = new ArrayList<>();
      spans.add(span("at rest", stage, () -> stage.lanes().runFor(REST)));
      for (String engine : List.of("file", "rocksdb")) {
        spans.add(span("to " + engine, stage, () -> switchTo(engine, stage)));
        spans.add(span("then on " + engine, stage, () -> stage.lanes().runFor(REST)));
      }
      stage.finish(sends);
      stage.finish(timerSends);
      stage.awaitArrivals();

      var figures = new Figures();
      for (Span span : spans) {
        long from = span.fromMicros();
        long to = span.toMicros();
        figures.seconds(span.name(), Duration.ofNanos((to - from) * 1000));
        figures.millis(
            "  worst send " + span.name(), latencies.longestDuring(from, to), Better.LOWER);
        figures.millis(
            "  worst lateness " + span.name(),
            fired.lateness().longestDuring(from, to),
            Better.LOWER);
      }
      figures.faults("miscounted", BrokerQuestions.pendingTimers(stage) - timers);
      stage.account(figures);
      return figures;
    }
  }

  private static Span span(String name, Stage stage, Runnable action) {
    long from = stage.cohorts().nowMicros();
    action.run();
    return new Span(name, from, stage.cohorts().nowMicros());
  }

  private static void switchTo(String engine, Stage stage) {
    var watch = new Stopwatch();
    String update = ENGINE_KEY + "=" + engine.equals("rocksdb");
    stage.lanes().ask(opaque -> Requests.bare(opaque, UPDATE_CONFIG), update);
    do {
      if (watch.elapsed().compareTo(SWITCH_MAX) > 0) {
        throw new BenchFailure("The switch to %s has not ended after %s.", engine, SWITCH_MAX);
      }
      stage.lanes().runFor(POLL);
    } while (!BrokerQuestions.timersHaveSwitchedTo(engine, stage));
  }
}
