package io.basaltmq.bench;

import static io.basaltmq.bench.RecordCheck.Depth.IDENTITY;

import java.util.List;
import java.util.Locale;

/**
 * Reads a backlog once. The warm-up reads other messages, since a second reading would find the
 * broker's caches filled and its pages mapped, as no real backlog does.
 */
record DrainWorkload(int backlog, int connections, List<StockEngine> engines) implements Workload {
  /** More than a segment holds, so that the warm-up crosses into the next, as the backlog does. */
  private static final int WARMUP_MESSAGES_MAX = 1_000_000;

  @Override
  public String title() {
    return String.format(
        Locale.ROOT,
        "drain: a backlog of %,d messages of 1 KiB, %d per pull, %d queues, %d connections",
        backlog,
        Requests.PULL_BATCH,
        QUEUES,
        connections);
  }

  /** All that the broker has to store. */
  long messages() {
    return (long) backlog + warmupMessages();
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return StockEngine.entrants(product, engines, StockEngine::queueSettings);
  }

  @Override
  public List<Goal> goals() {
    return List.of(Goal.overFiles("Draining a backlog", Result.RATE, 1.25));
  }

  @Override
  public Figures measure(Site site) {
    try (Pipeline pipeline = site.connect()) {
      return run(site.rig(pipeline, Shape.PLAIN)).figures();
    }
  }

  Result run(Rig rig) {
    var preparation = new Tally("the fill and warm-up");
    rig.sender().fill(warmupMessages(), preparation);
    long[] backlogStart = rig.states().ends();
    rig.sender().fill(backlog, preparation);
    long[] backlogEnd = rig.states().ends();
    rig.audit().awaitReadable();

    Warmup.Outcome warmup =
        rig.warmup()
            .run(
                time -> {
                  long start = System.nanoTime();
                  while (System.nanoTime() - start < time.toNanos()) {
                    rig.puller().read(new long[QUEUES], backlogStart, IDENTITY, preparation);
                  }
                  return true;
                });

    var measured = new Tally("the measurement");
    Meter.Reading reading =
        rig.meter().measure(() -> rig.puller().read(backlogStart, backlogEnd, IDENTITY, measured));

    double perPull = (double) measured.messages() / measured.successes();
    String batches = String.format(Locale.ROOT, "%.1f messages per pull", perPull);
    return Result.audited(
        rig.audit(), preparation, measured, reading, List.of(warmup.describe(), batches));
  }

  private int warmupMessages() {
    return Math.min(backlog, WARMUP_MESSAGES_MAX);
  }
}
