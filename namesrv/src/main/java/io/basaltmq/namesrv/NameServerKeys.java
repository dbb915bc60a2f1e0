package io.basaltmq.namesrv;

import static io.basaltmq.common.config.ValueType.BOOLEAN;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.ImmutableList;
import io.basaltmq.access.AccessKeys;
import io.basaltmq.common.config.Addresses;
import io.basaltmq.common.config.Key;
import io.basaltmq.common.config.RemoteAccess;
import io.basaltmq.common.config.Schema;
import io.basaltmq.common.config.Unserved;
import io.basaltmq.common.config.ValueType;
import io.basaltmq.common.refusal.Limit;
import io.basaltmq.controller.ControllerKeys;
import io.basaltmq.remoting.transport.ListenerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The name server's settings. */
public final class NameServerKeys {
  public static final Key<String> BIND_ADDRESS =
      Key.of("bindAddress", ValueType.HOST, "0.0.0.0", "The local address to listen on.")
          .checkedBy(Addresses::problemIfNotLocal)
          .important()
          .settable();

  public static final Key<Integer> LISTEN_PORT =
      Key.of(
              "listenPort",
              ValueType.integer(0, 65535),
              "9876",
              "The port to listen on. With 0, any free one is taken.")
          .important()
          .settable();

  public static final Key<Path> KV_CONFIG_FILE =
      Key.derived(
              "kvConfigPath",
              ValueType.PATH,
              "`namesrv/kvConfig.json` in the user's home",
              config -> Path.of(System.getProperty("user.home"), "namesrv", "kvConfig.json"),
              "The file that holds the KV config, in RocketMQ's format.")
          .important();

  static final Key<Boolean> ORDER_IN_ROUTES =
      Key.of(
              "orderMessageEnable",
              BOOLEAN,
              "false",
              "Whether a route carries its topic's entry in the KV namespace `ORDER_TOPIC_CONFIG`.")
          .dynamic();

  static final Key<Boolean> ORDER_TO_BROKERS =
      Key.of(
              "returnOrderTopicConfigToBroker",
              BOOLEAN,
              "true",
              "Whether a broker that registers is sent that namespace.")
          .dynamic();

  static final Key<Duration> EXPIRY_PERIOD =
      Key.of(
              "scanNotActiveBrokerInterval",
              ValueType.duration(MILLISECONDS, 1),
              "5000",
              "How often to drop the brokers that have been silent for 120 s, or for the time that"
                  + " they stated.")
          .settable();

  static final Key<Boolean> ACTING_MASTER =
      Key.of(
              "supportActingMaster",
              BOOLEAN,
              "false",
              "Whether routes name the lowest slave as a read-only master while the master is gone,"
                  + " for brokers with `enableSlaveActingMaster`.")
          .dynamic();

  static final Key<Boolean> DROP_UNLISTED_TOPICS =
      Key.of(
              "deleteTopicWithBrokerRegistration",
              BOOLEAN,
              "false",
              "Whether a registration removes the broker's topics that it does not list. Only for brokers with `enableSingleTopicRegister`: others also send partial lists.")
          .dynamic();

  static final Key<Boolean> LIST_ALL_TOPICS =
      Key.of("enableAllTopicList", BOOLEAN, "true", "Whether the list of all topics is served.")
          .dynamic();

  static final Key<Boolean> LIST_SOME_TOPICS =
      Key.of(
              "enableTopicList",
              BOOLEAN,
              "true",
              "Whether the lists of a cluster's topics and of unit topics are served.")
          .dynamic();

  static final Key<Boolean> WAIT_FOR_BROKERS =
      Key.of(
              "needWaitForService",
              BOOLEAN,
              "false",
              "Whether routes are refused at first, so that clients see none that lacks a broker.")
          .settable();

  static final Key<Duration> WAIT_FOR_BROKERS_TIME =
      Key.of(
              "waitSecondsForService",
              ValueType.duration(SECONDS, 0),
              "45",
              "For how long after the start `needWaitForService` refuses routes.")
          .settable();

  static final Key<Duration> IDLE_LIMIT =
      Key.of(
              "serverChannelMaxIdleTimeSeconds",
              ValueType.duration(SECONDS, 0),
              "120",
              "A connection that sends nothing for this long is closed. 0 means never.")
          .settable();

  public static final Key<Boolean> WITH_CONTROLLER =
      Key.of(
              "enableControllerInNamesrv",
              BOOLEAN,
              "false",
              "Whether a [controller](replication.md#automatic-failover) runs in this process, on the `controller` keys below.")
          .settable();

  private static final String IGNORED =
      """
      channelNotActiveInterval clientAsyncSemaphoreValue clientCallbackExecutorThreads
      clientChannelMaxIdleTimeSeconds clientCloseSocketIfTimeout clientOnewaySemaphoreValue
      clientPooledByteBufAllocatorEnable clientRequestThreadPoolNums
      clientRequestThreadPoolQueueCapacity clientSocketRcvBufSize clientSocketSndBufSize
      clientWorkerThreads configStorePath connectTimeoutMillis
      defaultThreadPoolNums defaultThreadPoolQueueCapacity disableCallbackExecutor
      disableNettyWorkerGroup enableReconnectForGoAway enableShutdownGracefully
      isScanAvailableNameSrv maxReconnectIntervalTimeSeconds productEnvName rocketmqHome
      scanAvailableNameSrv serverAsyncSemaphoreValue serverCallbackExecutorThreads
      serverNettyWorkerGroupEnable serverOnewaySemaphoreValue serverPooledByteBufAllocatorEnable
      serverSelectorThreads serverSocketBacklog serverSocketRcvBufSize serverSocketSndBufSize
      serverWorkerThreads shutdownWaitTimeSeconds socksProxyConfig unRegisterBrokerQueueCapacity
      useEpollNativeSelector useTLS writeBufferHighWaterMark writeBufferLowWaterMark
      """;

  static final Key<Integer> ROUTE_MEMORY =
      Limit.memoryKey(
              "basaltMaxRouteMegabytes",
              4,
              "The most memory, in MiB, for brokers and their topics. A topic takes about 200 bytes for each broker name that has it.")
          .dynamic();

  public static final Schema SCHEMA =
      new Schema(
          withSharedKeys(
              BIND_ADDRESS,
              LISTEN_PORT,
              KV_CONFIG_FILE,
              ORDER_IN_ROUTES,
              ORDER_TO_BROKERS,
              EXPIRY_PERIOD,
              ACTING_MASTER,
              DROP_UNLISTED_TOPICS,
              LIST_ALL_TOPICS,
              LIST_SOME_TOPICS,
              WAIT_FOR_BROKERS,
              WAIT_FOR_BROKERS_TIME,
              IDLE_LIMIT,
              ListenerSettings.PROXY_PROTOCOL,
              ListenerSettings.CONNECTIONS_MAX,
              ROUTE_MEMORY,
              WITH_CONTROLLER,
              RemoteAccess.FORBIDDEN),
          joined(
              ControllerKeys.UNSERVED,
              List.of(
                  Unserved.whenOn("clusterTest", "routes borrowed from another environment"),
                  Unserved.whenOn(
                      "notifyMinBrokerIdChanged", "notices to slaves when their master changes"))),
          joined(ControllerKeys.IGNORED, Schema.namesIn(IGNORED)),
          new RemoteAccess(
              Set.of("configStorePath", "rocketmqHome", "socksProxyConfig"),
              config ->
                  config.get(KV_CONFIG_FILE).resolveSibling("basalt-namesrv-overrides.conf")));

  private NameServerKeys() {}

  private static List<Key<?>> withSharedKeys(Key<?>... own) {
    return ImmutableList.<Key<?>>builder()
        .add(own)
        .addAll(ControllerKeys.OWN)
        .addAll(AccessKeys.COMMON)
        .build();
  }

  private static <T> List<T> joined(List<T> some, List<T> others) {
    return ImmutableList.<T>builder().addAll(some).addAll(others).build();
  }
}
