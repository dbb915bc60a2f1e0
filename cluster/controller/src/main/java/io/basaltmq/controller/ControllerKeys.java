package io.basaltmq.controller;

import com.google.common.collect.ImmutableList;
import io.basaltmq.access.AccessKeys;
import io.basaltmq.common.config.Key;
import io.basaltmq.common.config.RemoteAccess;
import io.basaltmq.common.config.Schema;
import io.basaltmq.common.config.Unserved;
import io.basaltmq.common.config.ValueType;
import io.basaltmq.remoting.transport.ListenerSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The controller's settings. */
public final class ControllerKeys {
  public static final Key<String> GROUP =
      Key.of(
              "controllerDLegerGroup",
              ValueType.TEXT,
              "DefaultControllerGroup",
              "The name that the controllers of one group share. It must never change.")
          .important();

  public static final Key<Peers> PEERS =
      Key.of(
              "controllerDLegerPeers",
              Peers.TYPE,
              "",
              "Every controller of the group, this one included. Addresses may change later, but not the ids.")
          .important();

  public static final Key<String> SELF =
      Key.of(
              "controllerDLegerSelfId",
              ValueType.TEXT,
              "",
              "This controller's id among the peers. It listens on that entry's port.")
          .important();

  public static final Key<Path> STORE =
      Key.derived(
              "controllerStorePath",
              ValueType.PATH,
              "`DledgerController` in the user's home",
              config -> Path.of(System.getProperty("user.home"), "DledgerController"),
              "Where the controller keeps its Raft log, in `basalt-raft`.")
          .important();

  static final Key<Boolean> UNCLEAN =
      Key.of(
              "enableElectUncleanMaster",
              ValueType.BOOLEAN,
              "false",
              "Whether a replica that is not in sync may be elected when no other is left. That loses acknowledged messages.")
          .dynamic();

  /** What a name server knows too. */
  public static final List<Key<?>> OWN = List.of(GROUP, PEERS, SELF, STORE, UNCLEAN);

  public static final List<Unserved> UNSERVED =
      ImmutableList.<Unserved>builder()
          .add(Unserved.unless("controllerType", "DLedger", "the jRaft controller's settings"))
          .addAll(AccessKeys.PLUG_INS)
          .build();

  public static final List<String> IGNORED =
      Schema.namesIn(
          """
      controllerRequestThreadPoolQueueCapacity controllerThreadPoolNums electMasterMaxRetryCount
      isProcessReadEvent jRaftControllerRPCAddr jRaftElectionTimeoutMs jRaftGroupId jRaftInitConf
      jRaftServerId jRaftSnapshotIntervalSecs mappedFileSize notifyBrokerRoleChanged
      scanInactiveMasterInterval metricsExporterType metricsGrpcExporterTarget metricsInDelta
      metricsLabel metricsPromExporterHost metricsPromExporterPort
      """);

  public static final Key<String> BIND_ADDRESS =
      Key.of("bindAddress", ValueType.HOST, "0.0.0.0", "The local address to listen on.")
          .important();

  /** Of a controller that runs by itself. */
  public static final Schema SCHEMA =
      new Schema(
          ImmutableList.<Key<?>>builder()
              .addAll(OWN)
              .add(
                  BIND_ADDRESS,
                  ListenerSettings.PROXY_PROTOCOL,
                  ListenerSettings.CONNECTIONS_MAX,
                  RemoteAccess.FORBIDDEN)
              .addAll(AccessKeys.COMMON)
              .build(),
          UNSERVED,
          ImmutableList.<String>builder()
              .addAll(IGNORED)
              .add("configStorePath", "listenPort", "rocketmqHome", "scanNotActiveBrokerInterval")
              .build(),
          new RemoteAccess(
              Set.of("configStorePath", "rocketmqHome"),
              config -> config.get(STORE).resolve("basalt-overrides.conf")));

  private ControllerKeys() {}
}
