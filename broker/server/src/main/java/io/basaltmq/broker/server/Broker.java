package io.basaltmq.broker.server;

import com.google.common.base.Ticker;
import com.google.common.net.HostAndPort;
import io.basaltmq.access.AccessSettings;
import io.basaltmq.access.Authenticator;
import io.basaltmq.access.User;
import io.basaltmq.access.remoting.Logins;
import io.basaltmq.access.remoting.Signature;
import io.basaltmq.broker.core.pop.Assignments;
import io.basaltmq.broker.remoting.pop.AssignmentRequests;
import io.basaltmq.broker.remoting.registration.Registrar;
import io.basaltmq.broker.remoting.registration.RouteLookup;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.broker.server.config.StoreKeys;
import io.basaltmq.broker.server.metrics.Instruments;
import io.basaltmq.broker.server.metrics.Telemetry;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.lifecycle.Memory;
import io.basaltmq.common.lifecycle.Platform;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.tls.ClientTls;
import io.basaltmq.remoting.transport.ListenerSettings;
import io.basaltmq.remoting.transport.RemotingClient;
import io.basaltmq.remoting.transport.RemotingServer;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.replication.Failover;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.FileSystemException;
import java.time.Clock;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A running broker. */
public final class Broker implements AutoCloseable {

  /** Clients that use the "VIP channel" connect this far below the advertised port. */
  static final int SECOND_PORT_OFFSET = 2;

  private final Config config;
  private final Clock clock;
  private final Consoles console;
  private final Consumer<String> progress;
  private final Consumer<Throwable> onFatal;

  /** All but the console's listener, which also answers while these start. */
  private final CloseStack serving = new CloseStack();

  private final CloseStack parts = new CloseStack();
  private boolean closed;

  private Broker(
      Config config, Clock clock, Consumer<String> progress, Consumer<Throwable> onFatal) {
    this.config = config;
    this.clock = clock;
    this.console = Consoles.listen(config, parts);
    this.progress = console.notingProgress(progress);
    this.onFatal = console.notingFailure(onFatal);
    parts.push(serving);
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
    Platform.check();
    Replication.settle(config);
    StartChecks.warnings(config, Memory.ofThisProcess()).forEach(progress);
    try (var opened = new CloseStack()) {
      var broker =
          opened.push(new Broker(config, time.withZone(ZoneId.systemDefault()), progress, onFatal));
      broker.wire(broker.serving);
      opened.release();
      return broker;
    } catch (IOException e) {
      throw new StartupException(
          "The store %s cannot be opened: %s"
              .formatted(config.get(StoreKeys.STORE_ROOT), describe(e)),
          e);
    }
  }

  /** What opens last closes first: routes go, then connections, then the store. */
  private synchronized void wire(CloseStack opened) throws IOException {
    HeaderCodec codec = HeaderCodec.configured();
    ListenerSettings listening = ListenerSettings.configured(config);
    ClientTls tls = ClientTls.from(System.getProperties(), config.get(BrokerKeys.USE_TLS));
    AccessSettings access = AccessSettings.of(config);
    List<User> configuredUsers = Access.configuredUsers(config, access, progress);
    Core core = Core.start(config, clock, progress, onFatal, opened);
    Access.create(configuredUsers, core, progress);
    if (access.authenticates()) {
      Access.otherAdministrators(configuredUsers, core.users()).ifPresent(progress);
    }
    var authenticator = new Authenticator(core.users(), Ticker.systemTicker());
    var logins = new Logins(access, authenticator);
    StartChecks.checkLogins(access, core, progress);
    Optional<Instruments> instruments =
        Telemetry.start(config, progress).map(opened::push).map(Telemetry::instruments);
    Shared shared =
        Shared.start(
            config, core, logins, Metering.traffic(instruments, config, core), clock, opened);
    Function<HostAndPort, RemotingClient> clients =
        server ->
            new RemotingClient(shared.loops(), codec, server, tls)
                .signingWith(Signature.ofServer(access));
    var registrar =
        new Registrar(
            config.get(BrokerKeys.NAME_SERVERS),
            clients,
            Settings.registration(config),
            core.topics(),
            clock,
            Ticker.systemTicker());
    core.topics().onChange(registrar::topicChanged);
    Replication replication =
        Replication.start(
            config,
            core,
            clients,
            Access.ofSlaves(config, access, listening.tls().requiresCertificates()),
            clock,
            progress,
            onFatal,
            opened);
    // The start has written all that it must. From here on a full disk is waited out.
    core.storage().reserve().hold();

    var routes = new Routes();
    Messaging.wire(config, core, shared, replication, routes);
    Administration.wire(config, core, shared, replication, registrar::awaitRegistered, routes);
    new AssignmentRequests(
            new Assignments(
                core.groups(),
                shared.clients().consumers(),
                config.live(BrokerKeys.REQUEST_MODE),
                config.live(BrokerKeys.POP_SHARING)),
            opened.push(new RouteLookup(config.get(BrokerKeys.NAME_SERVERS), clients))::queuesOf)
        .addTo(routes, shared.admin());

    Operation.wire(config, core, registrar, routes, shared.admin(), shared.creating());
    Access.wire(config, logins, core, shared, routes);
    replication.addTo(routes);

    var server =
        new RemotingServer(
            shared.loops(), codec, routes, config.get(BrokerKeys.CONNECTION_IDLE_LIMIT), listening);

    if (instruments.isPresent()) {
      Metering.wire(instruments.get(), config, core, shared, replication, routes, server, opened);
    }
    opened.push(server);
    int port = config.get(BrokerKeys.LISTEN_PORT);
    InetAddress bound = server.listen(config.get(BrokerKeys.BIND_ADDRESS), port).getAddress();
    Access.exposure(bound, access.authenticates()).ifPresent(progress);
    server.listen(config.get(BrokerKeys.BIND_ADDRESS), port - SECOND_PORT_OFFSET);
    opened.push(registrar).start(onFatal);
    replication.takeRoles(
        new Election(
            config,
            core,
            registrar,
            configuredUsers,
            shared.admin(),
            cut -> new Thread(() -> reopen(cut), "reopen").start(),
            onFatal),
        opened);
    console.serve(core, shared, replication, authenticator, opened);
  }

  /** Makes a deposed master a replica, or cuts a replica's log, within this process. */
  private synchronized void reopen(Optional<Failover.Cut> cut) {
    try {
      if (!closed) {
        serving.close();
        progress.accept("Opening the store again, as a replica");
        if (cut.isPresent()) {
          Election.cut(config, cut.get());
        }
        Replication.settle(config);
        wire(serving);
      }
    } catch (IOException | RuntimeException | Error failure) {
      onFatal.accept(failure);
    }
  }

  /** The address that clients are told. */
  public String address() {
    return Settings.address(config);
  }

  /** Where the console is, if it listens. */
  public Optional<String> consoleUrl() {
    return console.url();
  }

  /** Why the console does not listen, though it is enabled. That is in the log already. */
  public Optional<String> consoleWarning() {
    return console.warning();
  }

  @Override
  public synchronized void close() {
    closed = true;
    parts.close();
  }

  /** The message of a file system's exception is often only the path. */
  private static String describe(IOException failure) {
    return failure instanceof FileSystemException
        ? failure.getClass().getSimpleName() + ": " + failure.getMessage()
        : String.valueOf(failure.getMessage());
  }
}
