package io.basaltmq.broker.server.config;

import static io.basaltmq.broker.server.config.BrokerValues.NAME;
import static io.basaltmq.common.config.ValueType.BOOLEAN;
import static io.basaltmq.common.config.ValueType.atLeast;
import static io.basaltmq.common.config.ValueType.duration;
import static io.basaltmq.common.config.ValueType.integer;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import io.basaltmq.access.AccessKeys;
import io.basaltmq.common.config.Addresses;
import io.basaltmq.common.config.Key;
import io.basaltmq.common.config.RemoteAccess;
import io.basaltmq.common.config.Schema;
import io.basaltmq.common.config.ValueType;
import io.basaltmq.common.topic.RequestMode;
import io.basaltmq.remoting.tls.ClientTls;
import io.basaltmq.remoting.transport.ListenerSettings;
import io.basaltmq.store.file.queue.TopicQueues;
import java.time.Duration;
import java.util.List;

/** The broker's settings, under RocketMQ's names. A name that begins with "basalt" is our own. */
public final class BrokerKeys {
  private static final KeyList KEYS = new KeyList();

  // Identity and network.

  public static final Key<String> CLUSTER_NAME =
      KEYS.atRestart(
          Key.of("brokerClusterName", NAME, "DefaultCluster", "The cluster that the broker joins.")
              .important());
  public static final Key<String> BROKER_NAME =
      KEYS.atRestart(
          Key.derived(
                  "brokerName",
                  NAME,
                  "the host name",
                  config -> LocalHost.name(),
                  "The broker's name in routes.")
              .important());
  public static final Key<List<HostAndPort>> NAME_SERVERS =
      KEYS.atRestart(
          Key.of(
                  "namesrvAddr",
                  ValueType.ADDRESSES,
                  "",
                  "The name servers to register with. `-n` overrides it, and `NAMESRV_ADDR` stands in for it.")
              .important());
  public static final Key<Integer> LISTEN_PORT =
      KEYS.atRestart(
          Key.of(
                  "listenPort",
                  integer(3, 65535),
                  "10911",
                  "The port for clients. The port two below it is served too.")
              .important());
  public static final Key<String> BIND_ADDRESS =
      KEYS.atRestart(
          Key.of("bindAddress", ValueType.HOST, "0.0.0.0", "The local address to listen on.")
              .checkedBy(Addresses::problemIfNotLocal));
  public static final Key<List<HostAndPort>> OUTER_ADDRESS =
      KEYS.atRestart(
          Key.of(
              "basaltAdvertisedAddress",
              ValueType.ADDRESSES,
              "",
              "Behind NAT or in a container: the host and port that others reach `listenPort` at. It takes the place of `brokerIP1`. The other ports must be shifted by as much."));

  public static final Key<String> ADVERTISED_HOST =
      KEYS.atRestart(
          Key.derived(
                  "brokerIP1",
                  ValueType.HOST,
                  "a local address",
                  config ->
                      config.get(OUTER_ADDRESS).stream()
                          .findFirst()
                          .map(HostAndPort::getHost)
                          .orElseGet(LocalHost::address),
                  "The address that clients are told, in routes and message ids.")
              .checkedBy(Addresses::problemIfUnresolved)
              .important());
  public static final Key<String> REPLICATION_HOST =
      KEYS.atRestart(
          Key.derived(
              "brokerIP2",
              ValueType.HOST,
              "`brokerIP1`",
              config -> config.get(ADVERTISED_HOST),
              "The address at which slaves reach this master."));
  public static final Key<Integer> REPLICATION_PORT =
      KEYS.atRestart(
          Key.derived(
              "haListenPort",
              integer(0, 65536),
              "`listenPort` + 1",
              config -> config.get(LISTEN_PORT) + 1,
              "The port on which a master serves its slaves, at `bindAddress`. 0 means the default."));
  public static final Key<Integer> PERMISSION =
      KEYS.dynamic(
          Key.of(
                  "brokerPermission",
                  integer(0, 7),
                  "6",
                  "4 allows reading and 2 writing. It masks each topic's permission in routes.")
              .important());
  public static final Key<Duration> REGISTER_PERIOD =
      KEYS.atRestart(
          Key.of(
              "registerNameServerPeriod",
              duration(MILLISECONDS, 1),
              "30000",
              "How often the broker registers again. At least once a minute, whatever this says."));
  public static final Key<Boolean> REGISTER_ALL_TOPICS =
      KEYS.atRestart(
          Key.of(
              "enableSingleTopicRegister",
              BOOLEAN,
              "false",
              "Set it when name servers run with `deleteTopicWithBrokerRegistration`: every registration then lists all topics."));
  public static final Key<String> ZONE =
      KEYS.atRestart(
          Key.of(
              "basaltZone",
              ValueType.TEXT,
              "",
              "The broker's zone, for clients that ask only for their own zone's routes. RocketMQ's `-Drocketmq.zone` and `ROCKETMQ_ZONE` stand in for it."));
  public static final Key<Duration> QUEUE_LEASE =
      KEYS.atRestart(
          Key.of(
              "basaltQueueLockMillis",
              duration(MILLISECONDS, 1),
              "60000",
              "How long an ordered consumer holds a queue without renewing its lock. RocketMQ's `-Drocketmq.broker.rebalance.lockMaxLiveTime` stands in for it."));
  public static final Key<Integer> EVENT_LOOPS =
      KEYS.atRestart(
          Key.derived(
              "basaltEventLoops",
              integer(1, 256),
              "half the cores, from 2 to 16",
              config ->
                  Ints.constrainToRange(Runtime.getRuntime().availableProcessors() / 2, 2, 16),
              "The threads that serve connections."));
  public static final Key<Duration> CONNECTION_IDLE_LIMIT =
      KEYS.atRestart(
          Key.of(
              "serverChannelMaxIdleTimeSeconds",
              duration(SECONDS, 0),
              "120",
              "A connection that sends nothing for this long is closed. 0 means never."));
  public static final Key<Boolean> USE_TLS =
      KEYS.local(
          Key.derived(
              "useTLS",
              BOOLEAN,
              "the system property `tls.enable`, or else whether this broker takes only TLS",
              config -> ClientTls.isEnabled(System.getProperties()),
              "Whether this broker's calls to name servers, controllers and its master use [TLS](tls.md)."));

  static {
    KEYS.local(ListenerSettings.PROXY_PROTOCOL);
  }

  public static final Key<Duration> HEARTBEAT_LIMIT =
      KEYS.dynamic(
          Key.of(
              "channelExpiredTimeout",
              duration(MILLISECONDS, 1),
              "120000",
              "A client that sends no heartbeat for this long leaves its groups."));

  // Topics and groups.

  public static final Key<Boolean> AUTO_CREATE_TOPICS =
      KEYS.dynamic(
          Key.of("autoCreateTopicEnable", BOOLEAN, "true", "Whether a send creates its topic.")
              .important());
  public static final Key<Boolean> AUTO_CREATE_GROUPS =
      KEYS.dynamic(
          Key.of(
                  "autoCreateSubscriptionGroup",
                  BOOLEAN,
                  "true",
                  "Whether a consumer creates its group.")
              .important());
  public static final Key<Integer> DEFAULT_QUEUES =
      KEYS.dynamic(
          Key.of(
              "defaultTopicQueueNums",
              integer(1, TopicQueues.QUEUES_MAX),
              "8",
              "The most queues that a send gives the topic it creates."));
  public static final Key<Boolean> CLUSTER_TOPIC =
      KEYS.dynamic(
          Key.of(
              "clusterTopicEnable",
              BOOLEAN,
              "true",
              "Whether the topic named after the cluster can be used."));
  public static final Key<Boolean> BROKER_TOPIC =
      KEYS.dynamic(
          Key.of(
              "brokerTopicEnable",
              BOOLEAN,
              "true",
              "Whether the topic named after the broker can be used."));
  public static final Key<Boolean> TRACE_TOPIC =
      KEYS.dynamic(
          Key.of(
                  "traceTopicEnable",
                  BOOLEAN,
                  "false",
                  "Whether the broker has the topic that clients send traces to.")
              .important());
  public static final Key<String> TRACE_TOPIC_NAME =
      KEYS.dynamic(Key.of("msgTraceTopicName", NAME, "RMQ_SYS_TRACE_TOPIC", "That topic's name."));
  public static final Key<Boolean> TRACE_ON =
      KEYS.atRestart(
          Key.of("traceOn", BOOLEAN, "true", "Whether producers that trace are told to."));
  public static final Key<String> REGION =
      KEYS.atRestart(
          Key.of(
              "regionId",
              NAME,
              "DefaultRegion",
              "The region that producers are told, for their traces."));

  // Sending and consuming.

  public static final Key<Integer> MESSAGE_BYTES_MAX =
      KEYS.dynamic(
          Key.of(
              "maxMessageSize",
              ValueType.bytes(1),
              "4194304",
              "The largest body, or batch, in bytes. A frame holds under 16 MiB, whatever this says."));
  public static final Key<Duration> BUSY_TIMEOUT =
      KEYS.dynamic(
          Key.of(
              "osPageCacheBusyTimeOutMills",
              duration(MILLISECONDS, 0),
              "1000",
              "How long sends wait while the disk does not keep up, before they are refused as busy."));
  public static final Key<Integer> PULL_COUNT_MAX =
      KEYS.dynamic(
          Key.of(
              "maxTransferCountOnMessageInMemory",
              atLeast(1),
              "32",
              "The most messages in the reply to a pull."));
  public static final Key<Integer> PULL_BYTES_MAX =
      KEYS.dynamic(
          Key.of(
              "maxTransferBytesOnMessageInMemory",
              ValueType.bytes(1),
              "262144",
              "The most bytes in the reply to a pull. The first message always fits."));
  public static final Key<Boolean> LONG_POLLING =
      KEYS.dynamic(
          Key.of(
              "longPollingEnable",
              BOOLEAN,
              "true",
              "Whether a pull may wait for a message as long as it asks to."));
  public static final Key<Duration> SHORT_POLL =
      KEYS.dynamic(
          Key.of(
              "shortPollingTimeMills",
              duration(MILLISECONDS, 0),
              "1000",
              "How long it waits otherwise."));
  public static final Key<Boolean> NOTIFY_CONSUMERS =
      KEYS.dynamic(
          Key.of(
              "notifyConsumerIdsChangedEnable",
              BOOLEAN,
              "true",
              "Whether a group is told when its members change."));
  public static final Key<RequestMode.Mode> REQUEST_MODE =
      KEYS.dynamic(
          Key.of(
              "defaultMessageRequestMode",
              ValueType.choice(RequestMode.Mode.class),
              "PULL",
              "Whether push consumers that leave rebalancing to the broker pull or [pop](pop.md), unless `mqadmin setConsumeMode` says."));
  public static final Key<Integer> POP_SHARING =
      KEYS.dynamic(
          Key.of(
              "defaultPopShareQueueNum",
              atLeast(-1),
              "-1",
              "Such a consumer pops its own queues and those of this many others. Below 1 it pops all."));
  public static final Key<Integer> RECENT_PERCENT =
      KEYS.dynamic(
          Key.of(
              "accessMessageInMemoryMaxRatio",
              ValueType.percent(0),
              "40",
              "A new group starts at a queue's offset 0 if less log than this percentage of the machine's memory has been written since. With `slaveReadEnable`, a consumer that is further behind is sent to a slave."));
  public static final Key<Boolean> PROPERTY_FILTERS =
      KEYS.dynamic(
          Key.of(
                  "enablePropertyFilter",
                  BOOLEAN,
                  "false",
                  "Whether consumers may filter with SQL92.")
              .important());
  public static final Key<Boolean> STORE_REPLIES =
      KEYS.dynamic(
          Key.of(
              "storeReplyMessageEnable",
              BOOLEAN,
              "true",
              "Whether the reply to a request is also kept in its topic."));
  public static final Key<Boolean> RESET_ON_BROKER =
      KEYS.dynamic(
          Key.of(
              "useServerSideResetOffset",
              BOOLEAN,
              "true",
              "Whether offsets are reset on the broker. If not, the connected consumers are told to reset them."));
  public static final Key<Boolean> KEY_INDEX =
      KEYS.atRestart(
          Key.of(
              "messageIndexEnable",
              BOOLEAN,
              "true",
              "Whether messages can be found by key. When it is turned on again, the index catches up."));
  public static final Key<Integer> LOOKUP_COUNT_MAX =
      KEYS.dynamic(
          Key.of(
              "maxMsgsNumBatch",
              atLeast(1),
              "64",
              "The most messages that a lookup by key returns."));

  public static final Schema SCHEMA =
      new Schema(
          ImmutableList.copyOf(
              Iterables.concat(
                  KEYS.all(),
                  PendingKeys.KEYS.all(),
                  StoreKeys.KEYS.all(),
                  AccessKeys.OF_BROKER,
                  ReplicationKeys.KEYS.all(),
                  FailoverKeys.KEYS.all(),
                  MetricKeys.KEYS.all(),
                  ConsoleKeys.KEYS.all(),
                  LimitKeys.KEYS.all(),
                  List.of(RemoteAccess.FORBIDDEN))),
          ImmutableList.copyOf(Iterables.concat(OtherStockKeys.UNSERVED, AccessKeys.PLUG_INS)),
          OtherStockKeys.ignored(),
          new RemoteAccess(
              OtherStockKeys.LOCAL,
              config -> config.get(StoreKeys.STORE_ROOT).resolve("config/basalt-overrides.conf")));

  private BrokerKeys() {}
}
