package io.basaltmq.bench;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Pops a backlog and acknowledges it. The warm-up does the same to other messages. */
record PopWorkload(int backlog, int connections, boolean batchAcks, List<StockEngine> engines)
    implements Workload {
  static final int WARMUP_ROUND = 16 * 1024;

  @Override
  public String title() {
    return String.format(
        Locale.ROOT,
        "pop: a backlog of %,d messages of 1 KiB, %d per pop, acknowledged %s, %d queues, %d connections",
        backlog,
        Requests.PULL_BATCH,
        batchAcks ? "in batches" : "one by one",
        QUEUES,
        connections);
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return StockEngine.entrants(product, engines, StockEngine::popSettings);
  }

  @Override
  public List<Goal> goals() {
    return List.of(Goal.of("Pop and acknowledge", Result.RATE, 3));
  }

  @Override
  public Figures measure(Site site) {
    try (Pipeline pipeline = site.connect(site.connections(), site.inFlightEach())) {
      Rig rig = site.rig(pipeline, Shape.PLAIN);
      return run(
          rig, new Popper(pipeline, new RecordCheck(rig.states(), new Messages()), batchAcks));
    }
  }

  private Figures run(Rig rig, Popper popper) {
    var preparation = new Tally("the fill and warm-up");
    Warmup.Outcome warmup = rig.warmup().run(time -> warmUp(time, rig, popper, preparation));
    fill(rig, backlog, preparation);

    var measured = new Tally("the measurement");
    Meter.Reading reading =
        rig.meter().measure(() -> popper.consume(rig.states().acknowledged(), measured));
    List<String> notes = List.of(warmup.describe(), popper.describePops());
    long leftOver = popper.leftOver();

    Figures figures = Result.audited(rig.audit(), preparation, measured, reading, notes).figures();
    figures.faults("delivered twice", popper.doubled());
    figures.faults("found by a last pop", leftOver);
    return figures;
  }

  private boolean warmUp(Duration time, Rig rig, Popper popper, Tally tally) {
    var watch = new Stopwatch();
    while (rig.sender().room() >= (long) backlog + WARMUP_ROUND) {
      if (watch.elapsed().compareTo(time) > 0) {
        return true;
      }
      fill(rig, WARMUP_ROUND, tally);
      popper.consume(rig.states().acknowledged(), tally);
    }
    return false;
  }

  private static void fill(Rig rig, int count, Tally tally) {
    rig.sender().fill(count, tally);
    rig.audit().awaitReadable();
  }
}
