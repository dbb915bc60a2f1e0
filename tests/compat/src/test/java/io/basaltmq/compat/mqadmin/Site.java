package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Admins;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Clients;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.NameServerApi;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.QuickExit;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Cluster;
import io.basaltmq.harness.ServerSpec;
import java.util.List;
import java.util.Set;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A cluster that only operators' tests use, since some commands walk every topic and group. Declare
 * it as an instance field with {@code @RegisterExtension}.
 */
final class Site implements BeforeEachCallback, AfterEachCallback {
  private final Rig rig = new Rig();
  private final ServerSpec spec;
  private final boolean perClass;
  private Cluster cluster;
  private BrokerApi broker;

  private Site(ServerSpec spec, boolean perClass) {
    this.spec = spec.with("brokerName", Rig.BROKER);
    this.perClass = perClass;
  }

  /** The cluster that this package shares. Never stop it, or change what other tests rely on. */
  static Site shared() {
    return new Site(Specs.broker().with("traceTopicEnable", true), false);
  }

  /** A cluster for the tests of one class. */
  static Site ofClass(ServerSpec broker) {
    return new Site(broker, true);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    rig.beforeEach(context);
    ExtensionContext owner = perClass ? context.getParent().orElseThrow() : context.getRoot();
    cluster =
        owner
            .getStore(ExtensionContext.Namespace.create(Site.class, perClass))
            .getOrComputeIfAbsent(
                "cluster",
                key -> Cluster.start(Specs.nameServer(Specs.UNDER_TEST), spec),
                Cluster.class);
    broker = rig.broker(cluster.broker());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    QuickExit.run(() -> rig.afterEach(context));
  }

  Cluster cluster() {
    return cluster;
  }

  /** The broker's address, for {@code -b}. */
  String address() {
    return cluster.broker().address();
  }

  BrokerApi broker() {
    return broker;
  }

  void restartBroker() {
    cluster.broker().restart();
    broker = rig.broker(cluster.broker());
  }

  NameServerApi nameServer() {
    return rig.nameServer(cluster.nameServer());
  }

  Clients clients() {
    return rig.clients(cluster.nameServer());
  }

  DefaultMQAdminExt admin() throws MQClientException {
    return Admins.start(rig, cluster.nameServer());
  }

  /** Runs a command that must succeed. Each {@code {}} stands for the next value. */
  Output mqadmin(String template, Object... values) {
    return attempt(template, values).ok();
  }

  Output attempt(String template, Object... values) {
    return Mqadmin.run(cluster.nameServer(), Mqadmin.words(template, values), printed -> false);
  }

  String topic(int queues) {
    String topic = broker.createTopic(queues);
    nameServer().awaitRoute(topic);
    return topic;
  }

  Set<String> groups() {
    Frame reply = broker.call(Request.of(RequestCode.GET_ALL_SUBSCRIPTIONGROUP_CONFIG)).ok();
    return reply.json().getJSONObject("subscriptionGroupTable").keySet();
  }

  /** A group whose consumer has come and gone, which leaves the retry topic that tools look for. */
  String offlineGroup(String topic) {
    var member = new Heartbeat(Names.unique("gone"), Names.unique("group"), topic);
    broker.call(member.full()).ok();
    broker.call(member.unregister()).ok();
    nameServer().awaitRoute(MixAll.getRetryTopic(member.group()));
    return member.group();
  }

  /** Its heartbeats are frequent: the client may skip the one that announces its subscription. */
  DefaultMQPushConsumer pushConsumer(String group, Clients.Setup<DefaultMQPushConsumer> setup)
      throws MQClientException {
    return clients()
        .pushConsumer(
            group,
            consumer -> {
              consumer.setHeartbeatBrokerInterval(500);
              setup.apply(consumer);
            });
  }

  /** A push consumer in a new group, once it has taken these bodies from the topic. */
  Listener listener(String topic, String tags, List<String> bodies) throws MQClientException {
    String group = offlineGroup(topic);
    var inbox = new Inbox();
    DefaultMQPushConsumer consumer =
        pushConsumer(group, setUp -> inbox.subscribe(setUp, topic, tags));
    inbox.awaitExactly(bodies);
    return new Listener(group, consumer, inbox);
  }

  record Listener(String group, DefaultMQPushConsumer consumer, Inbox inbox) {
    String clientId() {
      return consumer.buildMQClientId();
    }

    /** Waits until the broker knows that the queue is consumed up to {@code offset}. */
    @SuppressWarnings("deprecation") // The only way not to wait for its timer.
    void awaitCommitted(BrokerApi broker, MessageQueue queue, long offset) {
      eventually(
          () -> {
            consumer.getDefaultMQPushConsumerImpl().persistConsumerOffset();
            assertThat(broker.committed(group, queue)).hasValue(offset);
          });
    }
  }
}
