package io.basaltmq.bench;

import io.basaltmq.bench.Cohort.Kind;
import io.basaltmq.harness.Server;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Many transactions whose producer is away for several check intervals, and then returns. */
record OpenTransactionsWorkload(int transactions, Duration checkInterval) implements Workload {
  private static final int INTERVALS = 4;

  @Override
  public String title() {
    return String.format(
        Locale.ROOT,
        "transaction-backlog: %,d open transactions of 256 B, no producer for %d checks of %d s",
        transactions,
        INTERVALS,
        checkInterval.toSeconds());
  }

  @Override
  public List<Contender> entrants(Contender product) {
    String millis = Long.toString(checkInterval.toMillis());
    return product.oursOnly(
        Map.of("transactionCheckInterval", millis, "transactionTimeOut", millis), List.of());
  }

  @Override
  public Figures measure(Site site) {
    Server broker = site.broker();
    var figures = new Figures();
    try (Stage stage = site.stage()) {
      stage.send(stage.cohorts().add("the fill", Kind.OPEN_TRANSACTION), transactions);
      // The connections that sent them could otherwise pass for a producer.
      stage.whileAway(() -> {});
      stage.startConsuming();
      Footprint.of(broker).addTo(figures, " at first");
      for (int interval = 1; interval <= INTERVALS; interval++) {
        Meter.Reading waiting = site.meter().measure(() -> stage.lanes().runFor(checkInterval));
        figures.seconds("broker CPU in interval " + interval, waiting.brokerCpu());
        Footprint.of(broker).addTo(figures, " after interval " + interval);
      }
      figures.faults("miscounted", BrokerQuestions.openTransactions(stage) - transactions);

      stage.startCommitting();
      Meter.Reading resolving = site.meter().measure(stage::awaitArrivals);
      figures.seconds("producer's return to last delivery", resolving.elapsed());
      figures.seconds("  broker CPU meanwhile", resolving.brokerCpu());
      stage.account(figures);
      figures.faults("  still open", BrokerQuestions.openTransactions(stage));
      figures.count("checks answered", stage.commits().checks());
    }
    return figures;
  }
}
