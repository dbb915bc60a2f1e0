package io.basaltmq.bench;

import io.basaltmq.bench.Cohort.Kind;
import java.time.Duration;

/** The steps that the timer workloads share. */
final class Timers {
  /** Long enough for stock to queue a timer in its engine rather than deliver it at once. */
  static final Duration SHORT_DELAY = Duration.ofSeconds(3);

  private static final int WARMUP_ROUNDS = 3;
  private static final int WARMUP_TIMERS_MAX = 50_000;
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  /** A prime, so that parked timers are not sent in the order in which they are due. */
  private static final long SCATTER = 15_485_863;

  private Timers() {}

  /** Sets and consumes a few rounds of timers. Returns the sends a second of the last round. */
  static double warmUp(Stage stage, int timersMax) {
    Cohort warmup = stage.timersIn(SHORT_DELAY, "the warm-up");
    int count = Math.min(timersMax, WARMUP_TIMERS_MAX);
    double rate = 0;
    for (int round = 0; round < WARMUP_ROUNDS; round++) {
      var watch = new Stopwatch();
      stage.send(warmup, count);
      rate = watch.perSecond(count);
      stage.awaitArrivals();
    }
    return rate;
  }

  /** Timers whose due times are scattered over tomorrow. */
  static Cohort parked(Stage stage) {
    long tomorrow = stage.cohorts().nowMillis() + DAY_MILLIS;
    return stage
        .cohorts()
        .add("the fill", Kind.PARKED_TIMER, index -> tomorrow + index * SCATTER % DAY_MILLIS);
  }
}
