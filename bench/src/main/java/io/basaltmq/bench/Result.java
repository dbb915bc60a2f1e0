package io.basaltmq.bench;

import io.basaltmq.bench.Figures.Better;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One product's figures for one workload.
 *
 * @param notes whatever a reader must know to judge the figures
 */
record Result(Tally tally, Meter.Reading reading, List<String> notes) {

  Result {
    if (tally.messages() == 0) {
      throw new BenchFailure("No request succeeded: %s", tally.describeRefusals());
    }
    notes = List.copyOf(notes);
  }

  /** Reads everything back first, and adds the refusals of every phase to the notes. */
  static Result audited(
      Audit audit, Tally preparation, Tally measured, Meter.Reading reading, List<String> notes) {
    var readBack = new Tally("the read-back");
    long verified = audit.readBack(readBack);
    List<String> all = new ArrayList<>(notes);
    String where = audit.hasSlave() ? ", from master and slave" : "";
    all.add(
        String.format(
            Locale.ROOT, "all %,d acknowledged messages read back intact%s", verified, where));
    for (Tally phase : List.of(preparation, measured, readBack)) {
      all.addAll(phase.describeRefusals());
    }
    return new Result(measured, reading, all);
  }

  Figures figures() {
    var figures = new Figures();
    figures.add("messages/s", messagesPerSecond(), "%,.0f", Better.HIGHER);
    figures.add("broker CPU, us/message", brokerMicros(), "%.2f", Better.LOWER);
    if (!reading.slaveCpu().isZero()) {
      double slaveMicros = microsPerMessage(reading.slaveCpu());
      figures.add("  of which the master", brokerMicros() - slaveMicros, "%.2f", Better.LOWER);
      figures.add("  of which the slave", slaveMicros, "%.2f", Better.LOWER);
    }
    figures.add("  of which JIT", compilerMicros(), "%.2f", Better.NEITHER);
    addLatency(figures, "p50", 50);
    addLatency(figures, "p99", 99);
    addLatency(figures, "p99.9", 99.9);
    addLatency(figures, "max", 100);
    figures.count("refused requests", tally.refusals());
    figures.add("generator CPU, us/message", generatorMicros(), "%.2f", Better.NEITHER);
    figures.add("measured for, s", seconds(), "%.2f", Better.NEITHER);
    figures.note(notes);
    return figures;
  }

  private void addLatency(Figures figures, String name, double percentile) {
    figures.add(
        "request latency " + name + ", ms", tally.latencyMillis(percentile), "%.2f", Better.LOWER);
  }

  double seconds() {
    return reading.elapsed().toNanos() / 1e9;
  }

  double messagesPerSecond() {
    return tally.messages() / seconds();
  }

  double brokerMicros() {
    return microsPerMessage(reading.brokerCpu());
  }

  double compilerMicros() {
    return microsPerMessage(reading.compilerCpu());
  }

  double generatorMicros() {
    return microsPerMessage(reading.generatorCpu());
  }

  private double microsPerMessage(Duration cpu) {
    return cpu.toNanos() / 1e3 / tally.messages();
  }
}
