package io.basaltmq.bench;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A SIGKILL as soon as the last send is acknowledged, and then the time until the broker serves.
 */
record RestartWorkload(int stored, boolean withStock, List<StockEngine> engines)
    implements Workload {
  /** Reading back more would mostly time the disk. */
  private static final int READ_BACK_MAX = 2_000_000;

  private static final String LABEL = "launch to serving";

  @Override
  public String title() {
    return String.format(
        Locale.ROOT,
        "%s: a SIGKILL with %,d messages of 1 KiB stored",
        withStock ? "restart" : "large-restart",
        stored);
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return withStock
        ? StockEngine.entrants(product.withoutPreTouch(), engines, StockEngine::queueSettings)
        : product.oursOnly(Map.of(), List.of());
  }

  @Override
  public List<Goal> goals() {
    return List.of(Goal.overFiles("Restart after SIGKILL", LABEL + ", s", 3));
  }

  @Override
  public Figures measure(Site site) {
    var sends = new Tally("the fill");
    Ledger states;
    long[] readFrom;
    try (Pipeline pipeline = site.connect()) {
      Rig rig = site.rig(pipeline, Shape.PLAIN);
      states = rig.states();
      rig.sender().fill(Math.max(0, stored - READ_BACK_MAX), sends);
      readFrom = states.ends();
      rig.sender().fill(stored - states.acknowledged(), sends);
      site.broker().kill();
    }
    var figures = new Figures();
    figures.seconds(LABEL, timeToServe(site, states, sends));
    try (Pipeline pipeline = site.connect()) {
      figures.note(
          "the last %,d acknowledged messages read back intact",
          site.rig(pipeline, states).audit().readBack(readFrom, sends));
    }
    figures.note(sends.describeRefusals());
    return figures;
  }

  /** Starts the broker, and waits until it has taken a send and that can be pulled. */
  static Duration timeToServe(Site site, Ledger states, Tally sends) {
    var watch = new Stopwatch();
    site.broker().start();
    try (Pipeline pipeline = site.connect()) {
      Rig rig = site.rig(pipeline, states);
      rig.sender().fill(1, sends);
      rig.audit().awaitReadable();
      return watch.elapsed();
    }
  }
}
