package io.basaltmq.broker.server;

import io.basaltmq.broker.core.admin.ClientAdmin;
import io.basaltmq.broker.core.admin.MessageLookup;
import io.basaltmq.broker.core.admin.MetadataExports;
import io.basaltmq.broker.core.admin.OffsetAdmin;
import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.remoting.admin.BackupRequests;
import io.basaltmq.broker.remoting.admin.ConnectionRequests;
import io.basaltmq.broker.remoting.admin.ConsumerCalls;
import io.basaltmq.broker.remoting.admin.GroupRequests;
import io.basaltmq.broker.remoting.admin.LookupRequests;
import io.basaltmq.broker.remoting.admin.MetadataTables;
import io.basaltmq.broker.remoting.admin.ProgressRequests;
import io.basaltmq.broker.remoting.admin.QueueRequests;
import io.basaltmq.broker.remoting.admin.RateRequests;
import io.basaltmq.broker.remoting.admin.Reports;
import io.basaltmq.broker.remoting.admin.ResetRequests;
import io.basaltmq.broker.remoting.admin.RuntimeStats;
import io.basaltmq.broker.remoting.admin.SlaveRequests;
import io.basaltmq.broker.remoting.admin.StoreRequests;
import io.basaltmq.broker.remoting.admin.TopicRequests;
import io.basaltmq.broker.remoting.admin.UnservedRequests;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.StoreDirectory;
import io.basaltmq.store.file.retention.DiskUse;

/**
 * Wires the requests of {@code mqadmin}, dashboards and {@code bin/basalt}, apart from the
 * config's.
 */
final class Administration {
  private Administration() {}

  static void wire(
      Config config,
      Core core,
      Shared shared,
      Replication replication,
      Runnable awaitRegistered,
      Routes routes) {
    String brokerName = config.get(BrokerKeys.BROKER_NAME);
    Topics topics = core.topics();
    ConsumerOffsets offsets = core.offsets();
    Consumers consumers = shared.clients().consumers();
    Reports.Sources sources = shared.reportSources(config, core);
    var tables = new MetadataTables(topics, core.groups(), offsets, shared.clock());

    tables.addTo(routes, shared.admin());
    new TopicRequests(topics, offsets, shared.activity(), awaitRegistered)
        .addTo(routes, shared.admin());
    new GroupRequests(core.groups(), topics, offsets, shared.activity(), awaitRegistered)
        .addTo(routes, shared.creation(), shared.admin());
    var messages = messages(config, core, shared);
    var clients = new ClientAdmin(shared.clients(), topics, offsets, messages, shared.clock());
    new LookupRequests(messages, core.store().log(), shared.clock()).addTo(routes, shared.disk());
    new ConnectionRequests(clients, Settings.address(config)).addTo(routes, shared.admin());
    new ConsumerCalls(clients, brokerName).addTo(routes, shared.disk());
    new ResetRequests(
            new OffsetAdmin(
                core.role(), topics, core.groups(), offsets, consumers, shared.lookup()),
            brokerName,
            config.live(BrokerKeys.RESET_ON_BROKER))
        .addTo(routes, shared.admin());
    new ProgressRequests(sources, Settings.address(config)).addTo(routes, shared.disk());
    new QueueRequests(sources).addTo(routes, shared.disk());
    new RateRequests(topics, offsets, shared.activity()).addTo(routes);
    new Reports(sources).addTo(routes, core.store()::catchUpViewsBriefly, shared.disk());
    new SlaveRequests(
            tables,
            core.store(),
            core.timers(),
            core.transactions(),
            replication::status,
            shared.clock())
        .addTo(routes, shared.disk());
    wireStore(config, core, shared, tables, routes);
    UnservedRequests.addTo(routes);
  }

  static MessageLookup messages(Config config, Core core, Shared shared) {
    return new MessageLookup(
        core.topics(),
        shared.lookup(),
        core.storage().keys(),
        config.live(BrokerKeys.LOOKUP_COUNT_MAX));
  }

  private static void wireStore(
      Config config, Core core, Shared shared, MetadataTables tables, Routes routes) {
    MessageStore store = core.store();
    StoreDirectory directory = core.storage().directory();
    new BackupRequests(
            shared.sessions(),
            store.log(),
            new MetadataExports(core.storage().metadata(), core.offsets()))
        .addTo(routes, shared.disk());
    new StoreRequests(store, core.topics(), shared.lookup(), tables, directory.exports())
        .addTo(routes, shared.disk());
    var disks =
        new RuntimeStats.Disks(
            () -> DiskUse.of(directory.commitLog()),
            () -> DiskUse.of(directory.indexes()),
            core.storage().queues()::checkpoint);
    var stats =
        new RuntimeStats(
            store,
            disks,
            core.timers(),
            shared.activity(),
            shared.clients().ticker(),
            shared.clock());
    shared.loops().every(Shared.HOUSEKEEPING_PERIOD, stats::sample);
    stats.addTo(routes, shared.disk(), new RuntimeStats.Pools(shared.readAhead(), shared.disk()));
  }
}
