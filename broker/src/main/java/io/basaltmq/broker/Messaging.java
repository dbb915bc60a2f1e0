package io.basaltmq.broker;

import io.basaltmq.broker.client.ClientRequests;
import io.basaltmq.broker.config.BrokerKeys;
import io.basaltmq.broker.config.PendingKeys;
import io.basaltmq.broker.pending.TimerRequests;
import io.basaltmq.broker.pending.TransactionRequests;
import io.basaltmq.broker.pending.VerdictHandler;
import io.basaltmq.broker.pull.OffsetRequests;
import io.basaltmq.broker.pull.PullHandler;
import io.basaltmq.broker.send.DeadLetters;
import io.basaltmq.broker.send.ReplyRequests;
import io.basaltmq.broker.send.SendBackRequests;
import io.basaltmq.broker.send.SendHandler;
import io.basaltmq.broker.send.SendSettings;
import io.basaltmq.common.config.Config;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;

/** Wires the requests of producers and consumers. */
final class Messaging {
  private Messaging() {}

  static void wire(
      Config config, Core core, Shared shared, Replication replication, Routes routes) {
    wireSending(config, core, shared, routes);
    var sources =
        new PullHandler.Sources(
            core.store().log(),
            core.topics(),
            core.groups(),
            shared.creation(),
            shared.clients().consumers(),
            core.offsets(),
            shared.activity());
    PullHandler.addTo(routes, sources, Settings.pull(config, replication::leavesPullsToMaster));
    new OffsetRequests(sources, shared.lookup(), Settings.recentLogBytes(config))
        .addTo(routes, shared.disk());
    new ClientRequests(
            shared.clients(),
            core.topics(),
            core.groups(),
            shared.creation(),
            config.live(BrokerKeys.PROPERTY_FILTERS))
        .addTo(routes);
  }

  private static void wireSending(Config config, Core core, Shared shared, Routes routes) {
    MessageStore store = core.store();
    SendSettings settings = Settings.send(config, store.host(), shared.clock());
    var targets =
        new SendHandler.Targets(
            store,
            core.topics(),
            shared.creation(),
            new DeadLetters(
                core.topics(), core.groups(), shared.creation(), shared.clients().locks()),
            () -> core.timers().newDelays(() -> Settings.delays(config)),
            core.transactions()::newHalves,
            shared.activity());
    SendHandler.addTo(routes, settings, targets);
    new SendBackRequests(settings, targets, core.groups(), shared.lookup())
        .addTo(routes, shared.disk());
    new ReplyRequests(settings, targets, core.producers(), config.live(BrokerKeys.STORE_REPLIES))
        .addTo(routes);
    new TimerRequests(
            core.timers(),
            store,
            core.topics(),
            config.get(BrokerKeys.BROKER_NAME),
            config.live(PendingKeys.RECALL))
        .addTo(routes, shared.disk());
    new VerdictHandler(core.transactions()).addTo(routes);
    new TransactionRequests(core.transactions(), store, shared.clock())
        .addTo(routes, shared.disk());
  }
}
