package io.basaltmq.compat.support;

import static org.junit.jupiter.api.Assertions.assertAll;

import io.basaltmq.harness.Cluster;
import io.basaltmq.harness.Role;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One test's servers, connections and clients, which are closed after it. Declare it as an instance
 * field with {@code @RegisterExtension}. Shared servers start on first use and last the whole run.
 */
public final class Rig implements BeforeEachCallback, AfterEachCallback {
  public static final String CLUSTER = "DefaultCluster";
  public static final String BROKER = "broker-a";

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private final Set<Server> used = new LinkedHashSet<>();
  private final String clusterKey;
  private final ServerSpec sharedBroker;
  private ExtensionContext.Store shared;
  private BrokerApi broker;

  /** Shares a broker that is on default settings, but for allowing SQL92 filters. */
  public Rig() {
    this("cluster", Specs.broker());
  }

  private Rig(String clusterKey, ServerSpec sharedBroker) {
    this.clusterKey = clusterKey;
    this.sharedBroker = sharedBroker.with("brokerName", BROKER).with("enablePropertyFilter", true);
  }

  /** Shares a broker that has access control on, with {@link Login#ROOT} as a super user. */
  public static Rig guarded() {
    return new Rig("guarded", Login.guarded(Specs.broker()));
  }

  /** Shares another broker, whose delays and timeouts are those of {@link Hurried}. */
  public static Rig hurried() {
    return new Rig("hurried", Hurried.broker());
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    shared = context.getRoot().getStore(ExtensionContext.Namespace.create(Rig.class));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (context.getExecutionException().isPresent()) {
      used.forEach(server -> ServerLogs.printTail(context.getDisplayName(), server));
    }
    QuickExit.run(() -> assertAll("closing", owned.stream().map(resource -> resource::close)));
  }

  /** Closes the resource after the test, before those that were handed over earlier. */
  public <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  /** The shared cluster: one broker. Never stop it or add a broker to it. */
  public Cluster cluster() {
    Cluster cluster =
        shared.getOrComputeIfAbsent(
            clusterKey,
            key -> Cluster.start(Specs.nameServer(Specs.UNDER_TEST), sharedBroker),
            Cluster.class);
    used.add(cluster.broker());
    return cluster;
  }

  /** A shared name server for brokers that come and go, where they misroute nobody's sends. */
  public Server sideNameServer() {
    ServerSpec spec = Specs.nameServer(Specs.UNDER_TEST).with("scanNotActiveBrokerInterval", 200);
    return shared.getOrComputeIfAbsent("side", key -> Server.started(spec), Server.class);
  }

  /** A server of this test's own, not running yet. A broker defaults to the side name server. */
  public Server prepare(ServerSpec spec, Server... nameServers) {
    boolean useSide = spec.role() == Role.BROKER && nameServers.length == 0;
    Server server =
        own(useSide ? Server.prepare(spec, sideNameServer()) : Server.prepare(spec, nameServers));
    used.add(server);
    return server;
  }

  public Server start(ServerSpec spec, Server... nameServers) {
    Server server = prepare(spec, nameServers);
    server.start();
    return server;
  }

  public Wire connect(Server server) {
    return own(Wire.connect(server.port()));
  }

  /** A new connection to the shared broker. */
  public Wire connect() {
    return connect(cluster().broker());
  }

  public BrokerApi broker(Server server) {
    return new BrokerApi(connect(server));
  }

  /** This test's main connection to the shared broker. */
  public BrokerApi broker() {
    if (broker == null) {
      broker = new BrokerApi(connect());
    }
    return broker;
  }

  public NameServerApi nameServer(Server server) {
    return new NameServerApi(connect(server));
  }

  public NameServerApi nameServer() {
    return nameServer(cluster().nameServer());
  }

  public Clients clients(Server nameServer) {
    return new Clients(this, nameServer);
  }

  public Clients clients() {
    return clients(cluster().nameServer());
  }

  /** A new topic on the shared broker, which clients can find. */
  public String topic(int queues) {
    String topic = broker().createTopic(queues);
    nameServer().awaitRoute(topic);
    return topic;
  }

  /** The only queue of a new topic on the shared broker. */
  public MessageQueue queue() {
    return queue(topic(1), 0);
  }

  public static MessageQueue queue(String topic, int id) {
    return new MessageQueue(topic, BROKER, id);
  }
}
