package io.basaltmq.broker.server;

import com.google.common.base.Ticker;
import io.basaltmq.broker.core.pull.HeldPullBudget;
import io.basaltmq.broker.core.pull.PullSettings;
import io.basaltmq.broker.remoting.client.ClientRequests;
import io.basaltmq.broker.remoting.pop.AckHandler;
import io.basaltmq.broker.remoting.pop.PeekRequests;
import io.basaltmq.broker.remoting.pop.PopHandler;
import io.basaltmq.broker.remoting.pop.PopSources;
import io.basaltmq.broker.remoting.pull.OffsetRequests;
import io.basaltmq.broker.remoting.pull.PullHandler;
import io.basaltmq.broker.remoting.pull.ReadAhead;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.broker.server.config.LimitKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.remoting.transport.Routes;

/** Wires the requests of producers and consumers. */
final class Messaging {
  private Messaging() {}

  static void wire(
      Config config, Core core, Shared shared, Replication replication, Routes routes) {
    var deadLetters = Sending.wire(config, core, shared, routes);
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
    var popped = new PopSources(core.pops(), sources, settings, polls, deadLetters::apply);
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
}
