package io.basaltmq.broker.server;

import io.basaltmq.broker.core.stats.ActivityListener;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.broker.server.config.MetricKeys;
import io.basaltmq.broker.server.metrics.ConnectionMetrics;
import io.basaltmq.broker.server.metrics.Instruments;
import io.basaltmq.broker.server.metrics.JvmMetrics;
import io.basaltmq.broker.server.metrics.LagMetrics;
import io.basaltmq.broker.server.metrics.LoadMetrics;
import io.basaltmq.broker.server.metrics.ReplicationMetrics;
import io.basaltmq.broker.server.metrics.RequestMetrics;
import io.basaltmq.broker.server.metrics.RocksMetrics;
import io.basaltmq.broker.server.metrics.StoreMetrics;
import io.basaltmq.broker.server.metrics.TimerMetrics;
import io.basaltmq.broker.server.metrics.TrafficMetrics;
import io.basaltmq.broker.server.metrics.TransactionMetrics;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.remoting.transport.RemotingServer;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.retention.DiskUse;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Wires the families of metrics that are turned on to the parts that they describe. */
final class Metering {
  private Metering() {}

  static ActivityListener traffic(Optional<Instruments> instruments, Config config, Core core) {
    return instruments.isEmpty()
        ? ActivityListener.NONE
        : new TrafficMetrics(
            instruments.get(),
            core.topics(),
            config.get(MetricKeys.OF_REQUESTS),
            config.get(MetricKeys.OF_LAG));
  }

  /** Call it before the server listens. What must be closed goes on the stack. */
  static void wire(
      Instruments instruments,
      Config config,
      Core core,
      Shared shared,
      Replication replication,
      Routes routes,
      RemotingServer server,
      CloseStack opened)
      throws IOException {
    if (config.get(MetricKeys.OF_REMOTING)) {
      routes.tellReplies(new RequestMetrics(instruments));
    }
    if (config.get(MetricKeys.OF_LAG)) {
      LagMetrics.declare(
          instruments,
          Administration.groupReports(core, shared),
          core.topics(),
          shared.lookup(),
          shared.clock());
    }
    if (config.get(MetricKeys.OF_CONNECTIONS)) {
      ConnectionMetrics.declare(instruments, shared.clients());
    }
    if (config.get(MetricKeys.OF_TRANSACTIONS)) {
      TransactionMetrics.declare(instruments, core.transactions(), core.topics());
    }
    if (config.get(MetricKeys.OF_STORE)) {
      Storage storage = core.storage();
      StoreMetrics.declareLog(
          instruments,
          core.store(),
          () -> DiskUse.of(storage.directory().commitLog()),
          shared.clock());
      StoreMetrics.declareViews(
          instruments, core.store().log(), storage.views(), core.status()::get);
      new RocksMetrics(instruments, storage.rocks(), storage.directory().indexes()).declare();
      TimerMetrics.declare(instruments, core.timers(), core.topics(), shared.clock());
    }
    if (config.get(MetricKeys.OF_BROKER)) {
      LoadMetrics.declareMetadata(
          instruments, core.topics(), core.groups(), config.live(BrokerKeys.PERMISSION));
      LoadMetrics.declarePressure(
          instruments,
          core.store(),
          server,
          Map.of(
              "send",
              core.store().ring()::backlog,
              "transaction",
              core.transactions()::waitingOrders,
              "query_message",
              shared.disk()::backlog,
              "admin",
              shared.admin()::backlog));
      ReplicationMetrics.declare(instruments, replication::status);
      JvmMetrics.declare(instruments);
    }
  }
}
