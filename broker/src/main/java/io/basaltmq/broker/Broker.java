package io.basaltmq.broker;

import com.google.common.base.Ascii;
import com.google.common.base.Ticker;
import io.basaltmq.broker.admin.LookupRequests;
import io.basaltmq.broker.admin.MetadataRequests;
import io.basaltmq.broker.admin.ProgressRequests;
import io.basaltmq.broker.client.ClientRequests;
import io.basaltmq.broker.client.Consumers;
import io.basaltmq.broker.client.Producers;
import io.basaltmq.broker.client.QueueLocks;
import io.basaltmq.broker.config.BrokerKeys;
import io.basaltmq.broker.metadata.AutoCreation;
import io.basaltmq.broker.metadata.BuiltInTopics;
import io.basaltmq.broker.metadata.ConsumerOffsets;
import io.basaltmq.broker.metadata.Groups;
import io.basaltmq.broker.metadata.MetadataLog;
import io.basaltmq.broker.metadata.Topics;
import io.basaltmq.broker.pending.ProducerChecks;
import io.basaltmq.broker.pending.TimerRequests;
import io.basaltmq.broker.pending.TransactionRequests;
import io.basaltmq.broker.pending.VerdictHandler;
import io.basaltmq.broker.pull.OffsetRequests;
import io.basaltmq.broker.pull.PullHandler;
import io.basaltmq.broker.registration.Registrar;
import io.basaltmq.broker.send.DeadLetters;
import io.basaltmq.broker.send.SendBackRequests;
import io.basaltmq.broker.send.SendHandler;
import io.basaltmq.broker.send.SendSettings;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.lifecycle.Signal;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.common.lifecycle.WorkerThread;
import io.basaltmq.common.message.Host;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.transport.EventLoops;
import io.basaltmq.remoting.transport.RemotingClient;
import io.basaltmq.remoting.transport.RemotingServer;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.timer.Timers;
import io.basaltmq.transaction.Transactions;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker. */
public final class Broker implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Broker.class);
  private static final Duration HOUSEKEEPING_PERIOD = Duration.ofSeconds(1);

  /** Clients that use the "VIP channel" connect this far below the advertised port. */
  private static final int SECOND_PORT_OFFSET = 2;

  private final String address;
  private final CloseStack parts;

  private Broker(String address, CloseStack parts) {
    this.address = address;
    this.parts = parts;
  }

  /**
   * Recovers the store, listens, and registers with the name servers.
   *
   * @param progress takes lines for the operator while the start is under way
   * @param onFatal is told, on any thread, when the broker cannot go on. Close it from another.
   * @throws StartupException if the operator must mend something first
   */
  public static Broker start(
      Config config, InstantSource time, Consumer<String> progress, Consumer<Throwable> onFatal) {
    try (var opened = new CloseStack()) {
      wire(config, time.withZone(ZoneId.systemDefault()), progress, onFatal, opened);
      return new Broker(Settings.address(config), opened.release());
    } catch (IOException e) {
      throw new StartupException(
          "The store %s cannot be opened: %s"
              .formatted(config.get(BrokerKeys.STORE_ROOT), describe(e)),
          e);
    }
  }

  /** What opens last closes first: routes go, then connections, then the store. */
  private static void wire(
      Config config,
      Clock clock,
      Consumer<String> progress,
      Consumer<Throwable> onFatal,
      CloseStack opened)
      throws IOException {
    if (!Ascii.equalsIgnoreCase(config.get(BrokerKeys.STORE_TYPE), "defaultRocksDB")) {
      progress.accept(
          "storeType=%s is not honoured: queues are kept in RocksDB"
              .formatted(config.get(BrokerKeys.STORE_TYPE)));
    }
    Ticker ticker = Ticker.systemTicker();
    HeaderCodec codec = HeaderCodec.configured();
    Host storeHost = Settings.storeHost(config);

    Storage storage = Storage.open(config, storeHost, clock, progress, opened);
    MessageStore store = storage.messages();
    var storeFailed = new CompletableFuture<>();
    var metadataLog = new MetadataLog(store.markers(), storeFailed);
    var topics = new Topics(store.queues(), metadataLog);
    var timers = new Timers(storage.timers(), store, topics::destination, clock, ticker);
    opened.push(timers.service()).load();
    var producers = new Producers(ticker);
    var transactions =
        new Transactions(
            storage.transactions(),
            store,
            new Transactions.Surroundings(
                topics::destination,
                new ProducerChecks(producers, config.get(BrokerKeys.BROKER_NAME)),
                () -> Settings.checks(config),
                timers.newDelays(() -> Settings.delays(config).withoutLimits()),
                clock,
                ticker));
    opened.push(transactions.service()).load();
    store.start(
        failure -> {
          storeFailed.completeExceptionally(failure);
          onFatal.accept(failure);
        });
    log.info("The commit log holds offsets {} to {}", store.log().start(), store.log().end());

    topics.load(storage.metadata(), BuiltInTopics.of(config), store.log().end());
    var groups = new Groups(metadataLog);
    groups.load(storage.metadata());
    var offsets =
        new ConsumerOffsets(
            topics, storage.metadata(), config.live(BrokerKeys.OFFSET_FLUSH_INTERVAL), ticker);
    offsets.load();
    opened.push(offsets::save);
    opened.push(WorkerThread.start("offset-saver", offsets, new Signal(), onFatal));

    timers.service().start(onFatal);
    transactions.service().start(onFatal);

    var creating = opened.push(new BlockingPool("create", 1));
    var admin = opened.push(new BlockingPool("admin", 4));
    var disk = opened.push(new BlockingPool("lookup", 4));
    var loops = opened.push(new EventLoops("broker-io", config.get(BrokerKeys.EVENT_LOOPS)));
    var creation =
        new AutoCreation(topics, groups, config.live(BrokerKeys.AUTO_CREATE_GROUPS), creating);
    var consumers =
        new Consumers(group -> Settings.wantsNotices(config, groups.find(group)), ticker);
    var locks = new QueueLocks(ticker);
    loops.every(
        HOUSEKEEPING_PERIOD,
        () -> {
          consumers.expire(config.get(BrokerKeys.HEARTBEAT_LIMIT));
          producers.expire(config.get(BrokerKeys.HEARTBEAT_LIMIT));
          locks.expire();
        });
    var registrar =
        new Registrar(
            config.get(BrokerKeys.NAME_SERVERS),
            nameServer -> new RemotingClient(loops, codec, nameServer),
            Settings.registration(config),
            topics,
            clock,
            ticker);
    topics.onChange(registrar::topicChanged);

    var routes = new Routes();
    var lookup = new OffsetLookup(store.log(), store.queues());
    var sources =
        new PullHandler.Sources(store.log(), topics, groups, creation, consumers, offsets);
    SendSettings sending = Settings.send(config, storeHost, clock);
    var targets =
        new SendHandler.Targets(
            store,
            topics,
            creation,
            new DeadLetters(topics, groups, creation, locks),
            () -> timers.newDelays(() -> Settings.delays(config)),
            transactions::newHalves);
    SendHandler.addTo(routes, sending, targets);
    new SendBackRequests(sending, targets, groups, lookup).addTo(routes, disk);
    new TimerRequests(
            timers,
            store,
            topics,
            config.get(BrokerKeys.BROKER_NAME),
            config.live(BrokerKeys.RECALL))
        .addTo(routes, disk);
    new VerdictHandler(transactions).addTo(routes);
    new TransactionRequests(transactions, store, clock).addTo(routes, disk);
    PullHandler.addTo(routes, sources, Settings.pull(config));
    new OffsetRequests(sources, lookup, Settings.recentLogBytes(config)).addTo(routes, disk);
    new ClientRequests(consumers, producers, locks, topics, groups, creation).addTo(routes);
    new MetadataRequests(topics, groups, registrar::awaitRegistered).addTo(routes, admin);
    new LookupRequests(
            topics,
            store.log(),
            storage.keys(),
            lookup,
            config.live(BrokerKeys.LOOKUP_COUNT_MAX),
            clock)
        .addTo(routes, disk);
    new ProgressRequests(config.get(BrokerKeys.BROKER_NAME), topics, offsets, lookup)
        .addTo(routes, disk);

    var server =
        opened.push(
            new RemotingServer(loops, codec, routes, config.get(BrokerKeys.CONNECTION_IDLE_LIMIT)));
    int port = config.get(BrokerKeys.LISTEN_PORT);
    server.listen(config.get(BrokerKeys.BIND_ADDRESS), port);
    server.listen(config.get(BrokerKeys.BIND_ADDRESS), port - SECOND_PORT_OFFSET);
    opened.push(registrar).start(onFatal);
  }

  /** The address that clients are told. */
  public String address() {
    return address;
  }

  @Override
  public void close() {
    parts.close();
  }

  /** The message of a file system's exception is often only the path. */
  private static String describe(IOException failure) {
    return failure instanceof FileSystemException
        ? failure.getClass().getSimpleName() + ": " + failure.getMessage()
        : String.valueOf(failure.getMessage());
  }
}
