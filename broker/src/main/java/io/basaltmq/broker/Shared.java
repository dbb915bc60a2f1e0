package io.basaltmq.broker;

import com.google.common.base.Ticker;
import io.basaltmq.broker.client.Clients;
import io.basaltmq.broker.client.Consumers;
import io.basaltmq.broker.client.QueueLocks;
import io.basaltmq.broker.config.BrokerKeys;
import io.basaltmq.broker.config.LimitKeys;
import io.basaltmq.broker.metadata.AutoCreation;
import io.basaltmq.broker.report.Reports;
import io.basaltmq.broker.stats.Activity;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.remoting.protocol.Limit;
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
    Clients clients,
    Activity activity,
    AutoCreation creation,
    OffsetLookup lookup,
    BlockingPool creating,
    BlockingPool admin,
    BlockingPool disk,
    BlockingPool readAhead,
    EventLoops loops,
    Clock clock) {
  static final Duration HOUSEKEEPING_PERIOD = Duration.ofSeconds(1);

  /** What must be closed goes on the stack. */
  static Shared start(Config config, Core core, Clock clock, CloseStack opened) {
    limit(config, core);
    Ticker ticker = Ticker.systemTicker();
    var creating = opened.push(new BlockingPool("create", 1));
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
        clients,
        new Activity(ticker),
        new AutoCreation(
            core.topics(), core.groups(), config.live(BrokerKeys.AUTO_CREATE_GROUPS), creating),
        new OffsetLookup(core.store().log(), core.store().queues()),
        creating,
        admin,
        disk,
        readAhead,
        loops,
        clock);
  }

  /** Only now that the store is loaded, since it may be past them already. */
  private static void limit(Config config, Core core) {
    core.topics()
        .limitTo(
            Limit.ofCount("topics", config, LimitKeys.TOPICS),
            Limit.ofCount("queues", config, LimitKeys.QUEUES));
    core.groups()
        .limitTo(
            Limit.ofCount("groups", config, LimitKeys.GROUPS),
            Limit.ofCount("request modes and read bans", config, LimitKeys.GROUPS));
    core.offsets().limitTo(Limit.ofCount("consumer offsets", config, LimitKeys.CONSUMER_OFFSETS));
  }

  Reports.Sources reportSources(Config config, Core core) {
    return new Reports.Sources(
        config.get(BrokerKeys.BROKER_NAME),
        core.topics(),
        core.groups(),
        core.offsets(),
        clients,
        activity,
        lookup,
        core.timers()::pendingByTopic,
        core.transactions()::openByTopic,
        config.live(BrokerKeys.PERMISSION),
        config.live(BrokerKeys.PROPERTY_FILTERS),
        clock);
  }
}
