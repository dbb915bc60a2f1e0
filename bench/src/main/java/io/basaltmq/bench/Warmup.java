package io.basaltmq.bench;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;

/** Applies load a second at a time until the broker's JIT compilers have next to nothing to do. */
final class Warmup {
  private static final Duration STEP = Duration.ofSeconds(1);
  private static final int QUIET_STEPS = 3;

  /** A share of the broker's CPU, since on a busy machine any absolute amount is soon undercut. */
  private static final double QUIET_SHARE = 0.02;

  interface Load {
    /** Loads the broker for about this long. False if the disk budget allows no further step. */
    boolean apply(Duration time);
  }

  enum End {
    QUIET,
    OUT_OF_TIME,
    OUT_OF_DISK
  }

  record Outcome(End end, int seconds, double lastCompilerShare) {
    String describe() {
      return switch (end) {
        case QUIET -> "JIT quiet after " + seconds + " s of warm-up";
        case OUT_OF_TIME -> notQuiet("--max-warmup");
        case OUT_OF_DISK -> notQuiet("--disk");
      };
    }

    private String notQuiet(String option) {
      return String.format(
          Locale.ROOT,
          "JIT NOT QUIET after %d s of warm-up (%.1f%% of broker CPU in the last second); raise %s",
          seconds,
          100 * lastCompilerShare,
          option);
    }
  }

  private final Supplier<Duration> compilerCpu;
  private final Supplier<Duration> brokerCpu;
  private final Duration timeMax;

  Warmup(Supplier<Duration> compilerCpu, Supplier<Duration> brokerCpu, Duration timeMax) {
    this.compilerCpu = compilerCpu;
    this.brokerCpu = brokerCpu;
    this.timeMax = timeMax;
  }

  Outcome run(Load load) {
    Duration compilerBefore = compilerCpu.get();
    Duration brokerBefore = brokerCpu.get();
    int quietSteps = 0;
    for (int steps = 1; ; steps++) {
      boolean mayGoOn = load.apply(STEP);
      Duration compiler = compilerCpu.get();
      Duration broker = brokerCpu.get();
      long brokerNanos = broker.minus(brokerBefore).toNanos();
      // A broker that did nothing was stalled, which says nothing about its JIT.
      double share =
          brokerNanos == 0 ? 1 : (double) compiler.minus(compilerBefore).toNanos() / brokerNanos;
      quietSteps = share < QUIET_SHARE ? quietSteps + 1 : 0;
      if (quietSteps == QUIET_STEPS) {
        return new Outcome(End.QUIET, steps, share);
      }
      if (!mayGoOn || steps >= timeMax.dividedBy(STEP)) {
        return new Outcome(mayGoOn ? End.OUT_OF_TIME : End.OUT_OF_DISK, steps, share);
      }
      compilerBefore = compiler;
      brokerBefore = broker;
    }
  }
}
