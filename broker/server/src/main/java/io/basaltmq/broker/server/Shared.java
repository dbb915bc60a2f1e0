package io.basaltmq.broker.server;

import com.google.common.base.Ticker;
import io.basaltmq.access.remoting.Logins;
import io.basaltmq.broker.core.client.Clients;
import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.client.QueueLocks;
import io.basaltmq.broker.core.metadata.AutoCreation;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.broker.core.stats.ActivityListener;
import io.basaltmq.broker.remoting.client.RemotingSessions;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.remoting.transport.EventLoops;
import io.basaltmq.store.file.lookup.OffsetLookup;
import java.time.Clock;
import java.time.Duration;

/**
 * What the handlers of all areas have in common, beside the {@link Core}.
 *
 * @param admin runs the requests that change something, and {@code disk} those that read the store
 */
record Shared(
    RemotingSessions sessions,
    Clients clients,
    Activity activity,
    AutoCreation creation,
    OffsetLookup lookup,
    BlockingPool creating,
    BlockingPool retrying,
    BlockingPool admin,
    BlockingPool disk,
    BlockingPool readAhead,
    EventLoops loops,
    Clock clock) {
  static final Duration HOUSEKEEPING_PERIOD = Duration.ofSeconds(1);

  /** What must be closed goes on the stack. */
  static Shared start(
      Config config,
      Core core,
      Logins logins,
      ActivityListener traffic,
      Clock clock,
      CloseStack opened) {
    Ticker ticker = Ticker.systemTicker();
    var creating = opened.push(new BlockingPool("create", 1));
    var retrying = opened.push(new BlockingPool("retry", 4));
    var admin = opened.push(new BlockingPool("admin", 4));
    var disk = opened.push(new BlockingPool("lookup", 4));
    var readAhead = opened.push(new BlockingPool("read-ahead", 4));
    var loops = opened.push(new EventLoops("broker-io", config.get(BrokerKeys.EVENT_LOOPS)));
    var consumers =
        new Consumers(group -> Settings.wantsNotices(config, core.groups().find(group)), ticker);
    var clients =
        new Clients(
            consumers,
            core.producers(),
            new QueueLocks(ticker, config.get(BrokerKeys.QUEUE_LEASE)),
            ticker);
    loops.every(HOUSEKEEPING_PERIOD, () -> clients.expire(config.get(BrokerKeys.HEARTBEAT_LIMIT)));
    return new Shared(
        new RemotingSessions(logins, config.get(BrokerKeys.BROKER_NAME)),
        clients,
        new Activity(ticker, traffic),
        new AutoCreation(
            core.topics(), core.groups(), config.live(BrokerKeys.AUTO_CREATE_GROUPS), creating),
        new OffsetLookup(core.store().log(), core.store().queues()),
        creating,
        retrying,
        admin,
        disk,
        readAhead,
        loops,
        clock);
  }
}
