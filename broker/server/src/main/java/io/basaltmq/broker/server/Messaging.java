package io.basaltmq.broker.server;

import com.google.common.base.Ticker;
import io.basaltmq.broker.core.pull.HeldPullBudget;
import io.basaltmq.broker.core.pull.PullSettings;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.broker.remoting.client.ClientRequests;
import io.basaltmq.broker.remoting.pending.TimerRequests;
import io.basaltmq.broker.remoting.pending.TransactionRequests;
import io.basaltmq.broker.remoting.pending.VerdictHandler;
import io.basaltmq.broker.remoting.pop.AckHandler;
import io.basaltmq.broker.remoting.pop.PeekRequests;
import io.basaltmq.broker.remoting.pop.PopHandler;
import io.basaltmq.broker.remoting.pop.PopSources;
import io.basaltmq.broker.remoting.pull.OffsetRequests;
import io.basaltmq.broker.remoting.pull.PullHandler;
import io.basaltmq.broker.remoting.pull.ReadAhead;
import io.basaltmq.broker.remoting.send.DeadLetters;
import io.basaltmq.broker.remoting.send.ReplyRequests;
import io.basaltmq.broker.remoting.send.SendBackRequests;
import io.basaltmq.broker.remoting.send.SendHandler;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.broker.server.config.LimitKeys;
import io.basaltmq.broker.server.config.PendingKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import java.util.concurrent.CompletableFuture;

/** Wires the requests of producers and consumers. */
final class Messaging {
  private Messaging() {}

  static void wire(
      Config config, Core core, Shared shared, Replication replication, Routes routes) {
    SendBackRequests sendBacks = wireSending(config, core, shared, routes);
    var sources =
        new PullHandler.Sources(
            core.store().log(),
            core.topics(),
            core.groups(),
            shared.creation(),
            shared.clients().consumers(),
            core.offsets(),
            shared.activity(),
            new ReadAhead(core.store().log(), shared.readAhead(), Ticker.systemTicker()));
    PullSettings settings = Settings.pull(config, replication::leavesPullsToMaster);
    var polls = new HeldPullBudget(Runtime.getRuntime().maxMemory() / 4);
    PullHandler.addTo(routes, shared.sessions(), sources, settings, polls);
    var popped =
        new PopSources(
            core.pops(),
            sources,
            settings,
            polls,
            (group, logOffset) ->
                CompletableFuture.completedFuture(logOffset)
                    .thenComposeAsync(
                        offset -> sendBacks.giveUp(group, offset).thenApply(stored -> true),
                        shared.disk()));
    PopHandler.addTo(routes, popped);
    AckHandler.addTo(routes, popped);
    new PeekRequests(popped).addTo(routes, shared.disk());
    new OffsetRequests(sources, shared.lookup(), Settings.youngQueues(config, core.store().log()))
        .addTo(routes, shared.disk());
    new ClientRequests(
            shared.sessions(),
            shared.clients(),
            core.topics(),
            core.groups(),
            shared.creation(),
            config.live(BrokerKeys.PROPERTY_FILTERS),
            Limit.ofMemory("clients and subscriptions", config, LimitKeys.CLIENT_MEMORY))
        .addTo(routes);
  }

  private static SendBackRequests wireSending(
      Config config, Core core, Shared shared, Routes routes) {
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
    var sendBacks = new SendBackRequests(settings, targets, core.groups(), shared.lookup());
    sendBacks.addTo(routes, shared.disk());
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
    return sendBacks;
  }
}
