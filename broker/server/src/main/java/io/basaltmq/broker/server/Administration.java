package io.basaltmq.broker.server;

import io.basaltmq.broker.core.admin.BackupReads;
import io.basaltmq.broker.core.admin.ClientAdmin;
import io.basaltmq.broker.core.admin.GroupAdmin;
import io.basaltmq.broker.core.admin.GroupDetails;
import io.basaltmq.broker.core.admin.GroupProblems;
import io.basaltmq.broker.core.admin.GroupReports;
import io.basaltmq.broker.core.admin.MessageLookup;
import io.basaltmq.broker.core.admin.MetadataExports;
import io.basaltmq.broker.core.admin.OffsetAdmin;
import io.basaltmq.broker.core.admin.ProgressReports;
import io.basaltmq.broker.core.admin.QueueReports;
import io.basaltmq.broker.core.admin.TopicAdmin;
import io.basaltmq.broker.core.admin.TopicReports;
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
import io.basaltmq.broker.remoting.admin.ReportRequests;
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

    var tables = new MetadataTables(topics, core.groups(), offsets, shared.clock());

    tables.addTo(routes, shared.admin());
    new TopicRequests(
            topics,
            new TopicAdmin(core.role(), topics, offsets, awaitRegistered),
            shared.activity())
        .addTo(routes, shared.admin());
    new GroupRequests(
            new GroupAdmin(
                core.role(), core.groups(), topics, offsets, shared.creation(), awaitRegistered),
            shared.activity())
        .addTo(routes, shared.admin());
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
    new ProgressRequests(
            new ProgressReports(
                topics, core.groups(), offsets, consumers, shared.lookup(), shared.activity()),
            brokerName,
            Settings.address(config))
        .addTo(routes, shared.disk());
    var queues =
        new QueueReports(
            topics, offsets, consumers, shared.lookup(), shared.activity(), shared.clock());
    new QueueRequests(queues, brokerName).addTo(routes, shared.disk());
    new StoreRequests(core.store(), queues, tables, core.storage().directory().exports())
        .addTo(routes, shared.disk());
    new RateRequests(topics, offsets, shared.activity()).addTo(routes);
    new ReportRequests(
            topicReports(core, shared),
            groupReports(core, shared),
            groupDetails(config, core, shared))
        .addTo(routes, core.store()::catchUpViewsBriefly, shared.disk());
    new SlaveRequests(
            tables,
            core.store(),
            core.timers(),
            core.transactions(),
            replication::status,
            shared.clock())
        .addTo(routes, shared.disk());
    wireStore(core, shared, routes);
    UnservedRequests.addTo(routes);
  }

  static TopicReports topicReports(Core core, Shared shared) {
    return new TopicReports(
        core.topics(),
        core.offsets(),
        shared.activity(),
        core.timers()::pendingByTopic,
        core.transactions()::openByTopic);
  }

  static GroupReports groupReports(Core core, Shared shared) {
    return new GroupReports(
        core.groups(),
        core.topics(),
        core.offsets(),
        shared.clients().consumers(),
        shared.activity(),
        core.timers()::pendingByTopic);
  }

  static GroupDetails groupDetails(Config config, Core core, Shared shared) {
    var problems =
        new GroupProblems(
            core.topics(),
            core.groups(),
            shared.clients().consumers(),
            config.live(BrokerKeys.PERMISSION),
            config.live(BrokerKeys.PROPERTY_FILTERS));
    return new GroupDetails(
        groupReports(core, shared),
        problems,
        shared.clients(),
        shared.lookup(),
        config.get(BrokerKeys.BROKER_NAME),
        shared.clock());
  }

  static MessageLookup messages(Config config, Core core, Shared shared) {
    return new MessageLookup(
        core.topics(),
        shared.lookup(),
        core.storage().keys(),
        config.live(BrokerKeys.LOOKUP_COUNT_MAX));
  }

  private static void wireStore(Core core, Shared shared, Routes routes) {
    MessageStore store = core.store();
    StoreDirectory directory = core.storage().directory();
    new BackupRequests(
            new BackupReads(
                store.log(), new MetadataExports(core.storage().metadata(), core.offsets())),
            shared.sessions())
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
