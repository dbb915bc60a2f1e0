package io.basaltmq.bench;

import java.time.Duration;

/** Runs from its creation. */
final class Stopwatch {
  private long startNanos = System.nanoTime();

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  /** Returns the time so far. */
  Duration restart() {
    Duration elapsed = elapsed();
    startNanos += elapsed.toNanos();
    return elapsed;
  }

  double perSecond(long count) {
    return count * 1e9 / elapsed().toNanos();
  }
}
