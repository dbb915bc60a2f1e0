package io.basaltmq.broker.server;

import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.broker.remoting.pending.TimerRequests;
import io.basaltmq.broker.remoting.pending.TransactionRequests;
import io.basaltmq.broker.remoting.pending.VerdictHandler;
import io.basaltmq.broker.remoting.send.DeadLetters;
import io.basaltmq.broker.remoting.send.ReplyRequests;
import io.basaltmq.broker.remoting.send.SendBackRequests;
import io.basaltmq.broker.remoting.send.SendHandler;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.broker.server.config.PendingKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Wires the requests of producers. */
final class Sending {
  private Sending() {}

  /** Gives what makes a dead letter of the message at a log offset, without blocking. */
  static BiFunction<GroupConfig, Long, CompletableFuture<?>> wire(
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
    return (group, logOffset) ->
        CompletableFuture.completedFuture(logOffset)
            .thenComposeAsync(
                offset -> sendBacks.giveUp(group, offset).thenApply(stored -> true), shared.disk());
  }
}
