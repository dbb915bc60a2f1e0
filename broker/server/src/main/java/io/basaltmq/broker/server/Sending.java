package io.basaltmq.broker.server;

import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.pending.Recalls;
import io.basaltmq.broker.core.pending.TimerListing;
import io.basaltmq.broker.core.pending.TransactionListing;
import io.basaltmq.broker.core.pending.Verdicts;
import io.basaltmq.broker.core.send.MessageEncoder;
import io.basaltmq.broker.core.send.Publisher;
import io.basaltmq.broker.core.send.Redrive;
import io.basaltmq.broker.core.send.Replies;
import io.basaltmq.broker.core.send.Retries;
import io.basaltmq.broker.core.send.SendRouter;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.broker.remoting.admin.RedriveRequests;
import io.basaltmq.broker.remoting.pending.TimerRequests;
import io.basaltmq.broker.remoting.pending.TransactionRequests;
import io.basaltmq.broker.remoting.pending.VerdictHandler;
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

/** Wires the ways in for a message, and the requests about timers and transactions. */
final class Sending {
  private Sending() {}

  /** Gives what makes a dead letter of the message at a log offset, without blocking. */
  static BiFunction<GroupConfig, Long, CompletableFuture<?>> wire(
      Config config, Core core, Shared shared, Routes routes) {
    SendSettings settings = Settings.send(config, core.store().host(), shared.clock());
    var publisher =
        new Publisher(
            settings,
            core.role(),
            core.store(),
            new SendRouter(
                settings,
                core.topics(),
                core.groups(),
                shared.creation(),
                shared.clients().locks()::holdsAny),
            () ->
                new MessageEncoder(
                    settings,
                    core.timers().newDelays(() -> Settings.delays(config)),
                    core.transactions().newHalves()),
            shared.activity());
    var retries =
        new Retries(
            core.role(),
            publisher,
            core.topics(),
            shared.creation(),
            shared.lookup(),
            shared.activity(),
            shared.retrying());
    var replies =
        new Replies(settings, publisher, core.producers(), config.live(BrokerKeys.STORE_REPLIES));
    var redrive =
        new Redrive(
            core.role(), publisher, core.store(), core.topics(), core.groups(), core.offsets());
    SendHandler.addTo(routes, publisher, settings);
    SendBackRequests.addTo(routes, retries);
    new ReplyRequests(replies).addTo(routes);
    RedriveRequests.addTo(routes, redrive, shared.disk());
    wirePending(config, core, shared, routes);
    return retries::giveUp;
  }

  private static void wirePending(Config config, Core core, Shared shared, Routes routes) {
    MessageStore store = core.store();
    var recalls =
        new Recalls(
            core.role(),
            core.timers(),
            core.topics(),
            config.get(BrokerKeys.BROKER_NAME),
            config.live(PendingKeys.RECALL));
    var verdicts = new Verdicts(core.role(), core.transactions(), store.ring());
    new TimerRequests(recalls, new TimerListing(core.timers(), store.log(), shared.clock()))
        .addTo(routes, store::catchUpViews, shared.disk());
    new VerdictHandler(verdicts).addTo(routes);
    new TransactionRequests(
            verdicts, new TransactionListing(core.transactions(), store.log(), shared.clock()))
        .addTo(routes, store::catchUpViews, shared.disk());
  }
}
