package io.basaltmq.broker.server;

import com.google.common.base.Ticker;
import com.google.common.net.HostAndPort;
import io.basaltmq.broker.core.metadata.ForeignTables;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.broker.server.config.FailoverKeys;
import io.basaltmq.broker.server.config.ReplicationKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.lifecycle.Signal;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.common.lifecycle.WorkerThread;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Tables;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.RemotingClient;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.replication.Failover;
import io.basaltmq.replication.Master;
import io.basaltmq.replication.MasterCalls;
import io.basaltmq.replication.ReplicaAuthenticator;
import io.basaltmq.replication.ReplicaNote;
import io.basaltmq.replication.ReplicationStatus;
import io.basaltmq.replication.Slave;
import io.basaltmq.replication.TablePoller;
import io.basaltmq.replication.Tickets;
import java.io.IOException;
import java.net.InetAddress;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wires the broker as a master, as a slave, or as whichever the controllers choose. */
final class Replication {
  /**
   * Who gets a master's log.
   *
   * @param guarded whether some must show a ticket
   */
  record Entries(boolean guarded, Function<InetAddress, ReplicaAuthenticator.Entry> byAddress) {}

  private final Config config;
  private final Supplier<byte[]> tickets;
  private final Supplier<ReplicationStatus> status;
  private final BooleanSupplier following;
  private final @Nullable Failover failover;

  private Replication(
      Config config,
      Supplier<byte[]> tickets,
      Supplier<ReplicationStatus> status,
      BooleanSupplier following,
      @Nullable Failover failover) {
    this.config = config;
    this.tickets = tickets;
    this.status = status;
    this.following = following;
    this.failover = failover;
  }

  /** Puts the id and the port in force that the role implies, before anything reads them. */
  static void settle(Config config) {
    if (config.get(FailoverKeys.ENABLE)) {
      if (config.get(FailoverKeys.CONTROLLERS).isEmpty()) {
        throw new StartupException("enableControllerMode=true needs controllerAddr.");
      }
      config.override(ReplicationKeys.ROLE, ReplicationKeys.BrokerRole.SLAVE);
    } else if (!ReplicationKeys.isSlave(config)) {
      config.override(ReplicationKeys.ID, 0);
    } else if (config.get(ReplicationKeys.ID) <= 0) {
      throw new StartupException("brokerRole=SLAVE needs a brokerId of 1 or more.");
    } else if (config.get(BrokerKeys.NAME_SERVERS).isEmpty()) {
      throw new StartupException("brokerRole=SLAVE needs namesrvAddr, to find its master.");
    }
    if (config.get(BrokerKeys.REPLICATION_PORT) == 0) {
      config.override(BrokerKeys.REPLICATION_PORT, config.get(BrokerKeys.LISTEN_PORT) + 1);
    }
  }

  /** What must be closed goes on the stack. */
  static Replication start(
      Config config,
      BrokerState state,
      Function<HostAndPort, RemotingClient> clients,
      Entries entries,
      InstantSource clock,
      Consumer<String> progress,
      Consumer<Throwable> onFatal,
      CloseStack opened)
      throws IOException {
    Ticker ticker = Ticker.systemTicker();
    var endpoint =
        new Master.Endpoint(
            HostAndPort.fromParts(
                config.get(BrokerKeys.BIND_ADDRESS), config.get(BrokerKeys.REPLICATION_PORT)),
            entries.byAddress,
            new Tickets(ticker),
            Settings.linkTimes(config));
    Supplier<byte[]> tickets = () -> entries.guarded ? endpoint.tickets().issue() : new byte[0];
    if (config.get(FailoverKeys.ENABLE)) {
      var around =
          new Failover.Surroundings(
              Settings.identity(config),
              Settings.replicationAddress(config),
              state.store(),
              state.copier().orElseThrow(),
              endpoint,
              tablesInto(state, config),
              clients,
              () -> Settings.failover(config),
              clock,
              ticker);
      Failover failover = Election.join(config, state, around, progress, onFatal, opened);
      return new Replication(config, tickets, failover::status, failover::isFollowing, failover);
    }
    ReplicaNote.noteFixedRole(
        state.storage().directory().layout().replicaFile(), !state.role().isMaster());
    if (state.role().isMaster()) {
      Master master =
          opened.push(Master.start(state.store(), endpoint, () -> Settings.sync(config), ticker));
      return new Replication(config, tickets, master::status, () -> false, null);
    }
    var calls =
        opened.push(
            new MasterCalls(
                config.get(BrokerKeys.NAME_SERVERS), Settings.identity(config), clients));
    var slave =
        opened.push(
            new Slave(
                calls,
                config.get(ReplicationKeys.MASTER_ADDRESS).stream().findFirst(),
                state.copier().orElseThrow(),
                Settings.linkTimes(config),
                clock,
                ticker));
    slave.start(onFatal);
    opened.push(
        WorkerThread.start(
            "replication-tables",
            new TablePoller(calls, slave::isFollowing, tablesInto(state, config)),
            new Signal(),
            onFatal));
    return new Replication(config, tickets, slave::status, slave::isFollowing, null);
  }

  private static TablePoller.Sink tablesInto(BrokerState state, Config config) {
    return new TablePoller.Sink() {
      @Override
      public void topicsAndGroups(Tables tables) throws IOException {
        ForeignTables.adopt(tables, ConfiguredTopics.of(config), state.storage().metadata());
      }

      @Override
      public void offsets(Map<String, Map<Integer, Long>> table) {
        state.offsets().follow(table);
        state.offsetSaver().raise();
      }
    };
  }

  ReplicationStatus status() {
    return status.get();
  }

  boolean leavesPullsToMaster() {
    return following.getAsBoolean() && !config.get(ReplicationKeys.READ_SLAVES);
  }

  void addTo(Routes routes) {
    routes.on(
        RequestCode.REPLICATION_STATUS,
        (request, peer) -> Command.success().withJsonBody(status()));
    routes.on(
        RequestCode.REPLICATION_TICKET,
        (request, peer) -> Command.success().withBody(tickets.get()));
    routes.on(
        RequestCode.BROKER_EPOCHS,
        (request, peer) -> {
          if (failover == null) {
            throw new Refusal(
                Cause.FAILED, "this broker has no epochs: enableControllerMode is false");
          }
          return Command.success().withJsonBody(failover.epochs());
        });
  }

  /** In controller mode, lets the broker take roles from now on. Call it last. */
  void takeRoles(Failover.Host host, CloseStack opened) {
    if (failover != null) {
      failover.start(host);
      opened.push(failover::stop);
    }
  }
}
