package io.basaltmq.broker.server;

import com.google.common.base.Ticker;
import io.basaltmq.broker.core.client.Membership;
import io.basaltmq.broker.core.pop.Acks;
import io.basaltmq.broker.core.pop.PopRetries;
import io.basaltmq.broker.core.pop.Popper;
import io.basaltmq.broker.core.pull.HeldPullBudget;
import io.basaltmq.broker.core.pull.Puller;
import io.basaltmq.broker.core.pull.QueueOffsets;
import io.basaltmq.broker.core.pull.QueueReader;
import io.basaltmq.broker.core.pull.ReadAccess;
import io.basaltmq.broker.remoting.client.ClientRequests;
import io.basaltmq.broker.remoting.pop.AckHandler;
import io.basaltmq.broker.remoting.pop.PeekRequests;
import io.basaltmq.broker.remoting.pop.PopHandler;
import io.basaltmq.broker.remoting.pull.OffsetRequests;
import io.basaltmq.broker.remoting.pull.PullHandler;
import io.basaltmq.broker.server.config.LimitKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.log.CommitLog;

/** Wires the requests of producers and consumers. */
final class Messaging {
  private Messaging() {}

  static void wire(
      Config config, Core core, Shared shared, Replication replication, Routes routes) {
    var deadLetters = Sending.wire(config, core, shared, routes);
    CommitLog log = core.store().log();
    long heapBytes = Runtime.getRuntime().maxMemory();
    var access =
        new ReadAccess(
            core.topics(),
            core.groups(),
            shared.creation(),
            Settings.pull(config, replication::leavesPullsToMaster));
    var reader = new QueueReader(log, shared.readAhead(), Ticker.systemTicker(), heapBytes / 32);
    var polls = new HeldPullBudget(heapBytes / 4);

    var puller =
        new Puller(
            access, shared.clients().consumers(), core.offsets(), reader, polls, shared.activity());
    PullHandler.addTo(routes, shared.sessions(), puller);
    var offsets =
        new QueueOffsets(
            core.topics(),
            core.groups(),
            core.offsets(),
            shared.lookup(),
            Settings.youngQueues(config, log),
            shared.readAhead());
    new OffsetRequests(offsets).addTo(routes, shared.disk());

    var retries =
        new PopRetries(core.topics(), core.groups(), shared.creation(), deadLetters::apply);
    var popper =
        new Popper(core.role(), access, core.pops(), retries, reader, polls, shared.activity());
    PopHandler.addTo(routes, shared.sessions(), popper);
    new PeekRequests(popper).addTo(routes, shared.disk());
    AckHandler.addTo(routes, new Acks(core.role(), core.topics(), core.pops()));

    var membership =
        new Membership(
            shared.clients(),
            core.topics(),
            core.groups(),
            shared.creation(),
            core.role(),
            Limit.ofMemory("clients and subscriptions", config, LimitKeys.CLIENT_MEMORY));
    new ClientRequests(shared.sessions(), membership, access).addTo(routes);
  }
}
