package io.basaltmq.bench;

import java.time.Duration;
import java.util.function.Supplier;

/** Times a stretch of load, and counts the CPU that it costs on each side. */
final class Meter {
  /**
   * What was measured.
   *
   * @param elapsed the load alone
   * @param settling the wait afterwards for work that the broker had put off
   * @param brokerCpu user and system time of all its threads, over both
   * @param compilerCpu the part of that which went to its JIT
   * @param slaveCpu the part of {@code brokerCpu} that was a slave's, or zero without one
   */
  record Reading(
      Duration elapsed,
      Duration settling,
      Duration brokerCpu,
      Duration compilerCpu,
      Duration slaveCpu,
      Duration generatorCpu) {}

  private final Supplier<Duration> brokerCpu;
  private final Supplier<Duration> compilerCpu;
  private final Supplier<Duration> slaveCpu;
  private final Supplier<Duration> generatorCpu;

  Meter(
      Supplier<Duration> brokerCpu,
      Supplier<Duration> compilerCpu,
      Supplier<Duration> slaveCpu,
      Supplier<Duration> generatorCpu) {
    this.brokerCpu = brokerCpu;
    this.compilerCpu = compilerCpu;
    this.slaveCpu = slaveCpu;
    this.generatorCpu = generatorCpu;
  }

  Reading measure(Runnable load) {
    return measure(load, () -> {});
  }

  Reading measure(Runnable load, Runnable settle) {
    Duration compilerBefore = compilerCpu.get();
    Duration brokerBefore = brokerCpu.get();
    Duration slaveBefore = slaveCpu.get();
    Duration generatorBefore = generatorCpu.get();
    long start = System.nanoTime();
    load.run();
    long end = System.nanoTime();
    Duration generator = generatorCpu.get().minus(generatorBefore);
    settle.run();
    Duration settling = Duration.ofNanos(System.nanoTime() - end);
    Duration broker = brokerCpu.get().minus(brokerBefore);
    Duration slave = slaveCpu.get().minus(slaveBefore);
    Duration compiler = compilerCpu.get().minus(compilerBefore);
    return new Reading(Duration.ofNanos(end - start), settling, broker, compiler, slave, generator);
  }
}
