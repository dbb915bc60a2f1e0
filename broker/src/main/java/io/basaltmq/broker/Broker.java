package io.basaltmq.broker;

import com.google.common.base.Ticker;
import io.basaltmq.broker.admin.LookupRequests;
import io.basaltmq.broker.admin.MetadataRequests;
import io.basaltmq.broker.admin.ProgressRequests;
import io.basaltmq.broker.client.ClientRequests;
import io.basaltmq.broker.client.Consumers;
import io.basaltmq.broker.client.QueueLocks;
import io.basaltmq.broker.config.BrokerKeys;
import io.basaltmq.broker.config.PendingKeys;
import io.basaltmq.broker.config.StoreKeys;
import io.basaltmq.broker.metadata.AutoCreation;
import io.basaltmq.broker.metadata.Groups;
import io.basaltmq.broker.metadata.Topics;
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
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.transport.EventLoops;
import io.basaltmq.remoting.transport.RemotingClient;
import io.basaltmq.remoting.transport.RemotingServer;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.lookup.OffsetLookup;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.function.Consumer;

/** A running broker. */
public final class Broker implements AutoCloseable {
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
              .formatted(config.get(StoreKeys.STORE_ROOT), describe(e)),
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
    Ticker ticker = Ticker.systemTicker();
    HeaderCodec codec = HeaderCodec.configured();
    Core core = Core.start(config, clock, progress, onFatal, opened);
    MessageStore store = core.store();
    Topics topics = core.topics();
    Groups groups = core.groups();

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
          core.producers().expire(config.get(BrokerKeys.HEARTBEAT_LIMIT));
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
        new PullHandler.Sources(store.log(), topics, groups, creation, consumers, core.offsets());
    SendSettings sending = Settings.send(config, store.host(), clock);
    var targets =
        new SendHandler.Targets(
            store,
            topics,
            creation,
            new DeadLetters(topics, groups, creation, locks),
            () -> core.timers().newDelays(() -> Settings.delays(config)),
            core.transactions()::newHalves);
    SendHandler.addTo(routes, sending, targets);
    new SendBackRequests(sending, targets, groups, lookup).addTo(routes, disk);
    new TimerRequests(
            core.timers(),
            store,
            topics,
            config.get(BrokerKeys.BROKER_NAME),
            config.live(PendingKeys.RECALL))
        .addTo(routes, disk);
    new VerdictHandler(core.transactions()).addTo(routes);
    new TransactionRequests(core.transactions(), store, clock).addTo(routes, disk);
    PullHandler.addTo(routes, sources, Settings.pull(config));
    new OffsetRequests(sources, lookup, Settings.recentLogBytes(config)).addTo(routes, disk);
    new ClientRequests(consumers, core.producers(), locks, topics, groups, creation).addTo(routes);
    new MetadataRequests(topics, groups, registrar::awaitRegistered).addTo(routes, admin);
    new LookupRequests(
            topics,
            store.log(),
            core.storage().keys(),
            lookup,
            config.live(BrokerKeys.LOOKUP_COUNT_MAX),
            clock)
        .addTo(routes, disk);
    new ProgressRequests(config.get(BrokerKeys.BROKER_NAME), topics, core.offsets(), lookup)
        .addTo(routes, disk);

    Operation.wire(config, core, registrar, routes, admin, creating);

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
