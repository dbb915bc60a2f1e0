package io.basaltmq.namesrv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.namesrv.protocol.TopicRoute;
import io.basaltmq.namesrv.protocol.TopicRoute.Queues;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.protocol.WireJson;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RoutesTest extends Fixture {
  private static final int GO_CLIENT_VERSION = 317;

  private Peer broker;

  @BeforeEach
  void startWithOneBroker() {
    start();
    broker = new Peer("a", 0, "m:1").joined();
  }

  @Test
  void onlyANewOrWillingClientGetsQuotedKeysAndOnlyInRoutes() throws IOException {
    assertThat(askAsGo(Map.of("topic", "T")))
        .isEqualTo(
            "{\"brokerDatas\":[{\"brokerAddrs\":{0:\"m:1\"},\"brokerName\":\"a\","
                + "\"cluster\":\"c1\",\"enableActingMaster\":false}],\"filterServerTable\":{},"
                + "\"queueDatas\":[{\"brokerName\":\"a\",\"perm\":6,\"readQueueNums\":4,"
                + "\"topicSysFlag\":0,\"writeQueueNums\":4}]}");
    assertThat(askAsGo(Map.of("topic", "T", "acceptStandardJsonOnly", "true")))
        .contains("{\"0\":\"m:1\"}");
    assertThat(text(ask(RequestCode.TOPIC_ROUTE, "topic", "T"))).contains("{\"0\":\"m:1\"}");
    assertThat(text(ask(RequestCode.CLUSTER_INFO)))
        .contains("{0:\"m:1\"}", "\"clusterAddrTable\":{\"c1\":[\"a\"]}");
  }

  @Test
  void aPartialRegistrationAddsToWhatIsKnown() {
    ok(broker.atVersion(2, 0).register(topic("V")));
    assertThat(allTopics()).containsExactlyInAnyOrder("T", "U", "V");
  }

  @Test
  void aChangeThatWasMissedArrivesWithTheNextFullRegistration() {
    ok(broker.atVersion(3, 0).register(topic("V")));
    ok(broker.register(TopicConfig.of("T", 16, Permission.READ_WRITE), topic("U"), topic("V")));
    assertThat(route("T").queueDatas().get(0).writeQueueNums()).isEqualTo(16);
  }

  @Test
  void unlistedTopicsGoOnlyIfSoConfigured() {
    start("deleteTopicWithBrokerRegistration=true");
    ok(new Peer("a", 0, "m:1").joined().atVersion(2, 0).register(topic("T"), topic("V")));
    assertThat(allTopics()).containsExactlyInAnyOrder("T", "V");
  }

  @Test
  void oneTopicIsRegisteredOnAllOfItsBrokersOrOnNone() {
    assertThat(putTopic("V", "a", "ghost").remark()).contains("no broker named ghost");
    assertThat(allTopics()).doesNotContain("V");
    ok(putTopic("V", "a"));
    assertThat(route("V").queueDatas()).containsExactly(new Queues("a", 6, 2, 0, 3));
  }

  @Test
  void aWipedPermissionSurvivesRepeatsButNotAChange() {
    Command wiped = ask(RequestCode.WIPE_WRITE_PERMISSION, "brokerName", "a");
    assertThat(wiped.fields()).containsEntry("wipeTopicCount", "2");
    broker.joined();
    assertThat(permission("T")).isEqualTo(Permission.READ);
    broker.atVersion(2, 0).joined();
    assertThat(permission("T")).isEqualTo(Permission.READ_WRITE);
  }

  @Test
  void restoringGivesBackWhatTheBrokerDeclared() {
    ok(broker.register(topic("T").withPermission(7), topic("U").withPermission(Permission.READ)));
    ok(ask(RequestCode.WIPE_WRITE_PERMISSION, "brokerName", "a"));

    Command restored = ask(RequestCode.RESTORE_WRITE_PERMISSION, "brokerName", "a");

    assertThat(restored.fields()).containsEntry("addTopicCount", "2");
    assertThat(permission("T")).isEqualTo(7);
    assertThat(permission("U")).isEqualTo(Permission.READ);
  }

  @Test
  void aTopicIsDeletedInOneClusterOrInAll() {
    new Peer("b", 0, "m:2").with("clusterName", "c2").joined();
    ok(ask(RequestCode.DELETE_TOPIC_ROUTE, "topic", "T", "clusterName", "c1"));
    assertThat(topics(RequestCode.TOPICS_OF_CLUSTER, "cluster", "c1")).containsExactly("U");
    assertThat(addresses("T")).containsValue("m:2");

    ok(ask(RequestCode.DELETE_TOPIC_ROUTE, "topic", "U"));
    assertThat(allTopics()).containsExactly("T");
  }

  @Test
  void topicsAreListedByKind() {
    ok(
        broker.register(
            topic("unit").withSysFlag(1),
            topic("sub").withSysFlag(2),
            topic("both").withSysFlag(3)));

    assertThat(topics(RequestCode.UNIT_TOPICS)).containsExactlyInAnyOrder("unit", "both");
    assertThat(topics(RequestCode.UNIT_SUBSCRIBED_TOPICS)).containsExactlyInAnyOrder("sub", "both");
    assertThat(topics(RequestCode.UNIT_SUBSCRIBED_NON_UNIT_TOPICS)).containsExactly("sub");
    assertThat(text(ask(RequestCode.SYSTEM_TOPICS)))
        .isEqualTo("{\"brokerAddr\":\"m:1\",\"topicList\":[\"c1\",\"a\"]}");
  }

  @Test
  void aDisabledListNamesItsKey() {
    start("enableAllTopicList=false", "enableTopicList=false");
    assertThat(ask(RequestCode.ALL_TOPICS).remark()).contains("enableAllTopicList");
    assertThat(ask(RequestCode.UNIT_TOPICS).remark()).contains("enableTopicList");
  }

  @Test
  void aClientInZoneModeSeesItsZoneAndSetsWithoutAMaster() {
    new Peer("east", 0, "m:2").with("__ZONE_NAME", "East").joined();
    new Peer("orphan", 1, "s:3").with("enableActingMaster", false).joined();

    Command reply =
        ask(RequestCode.TOPIC_ROUTE, "topic", "T", "__ZONE_MODE", "true", "__ZONE_NAME", "east");

    assertThat(reply.jsonBody(TopicRoute.class).queueDatas())
        .extracting(Queues::brokerName)
        .containsExactly("east", "orphan");
  }

  @Test
  void routesCanBeHeldBackAfterAStart() {
    start("needWaitForService=true");
    new Peer("a", 0, "m:1").joined();
    assertThat(ask(RequestCode.TOPIC_ROUTE, "topic", "T").remark()).contains("not ready");
    advance(Duration.ofSeconds(45));
    assertThat(addresses("T")).containsValue("m:1");
  }

  @Test
  void aBadRequestIsToldWhy() {
    assertThat(ask(RequestCode.TOPIC_ROUTE).remark()).contains("\"topic\" is missing");
    assertThat(ask(9999).code()).isEqualTo(ResponseCode.NOT_SUPPORTED);
  }

  /** Over a bare socket, since our own client always states the current version. */
  private String askAsGo(Map<String, String> fields) throws IOException {
    byte[] header =
        WireJson.write(
            Map.of(
                "code",
                RequestCode.TOPIC_ROUTE,
                "version",
                GO_CLIENT_VERSION,
                "extFields",
                fields));
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
      socket.setSoTimeout(30_000);
      var out = new DataOutputStream(socket.getOutputStream());
      out.writeInt(Integer.BYTES + header.length);
      out.writeInt(header.length);
      out.write(header);
      var in = new DataInputStream(socket.getInputStream());
      int length = in.readInt() - Integer.BYTES;
      int headerLength = in.readInt();
      in.skipNBytes(headerLength);
      return new String(in.readNBytes(length - headerLength), UTF_8);
    }
  }

  private Command putTopic(String topic, String... brokers) {
    List<Queues> queues = Stream.of(brokers).map(name -> new Queues(name, 6, 2, 0, 3)).toList();
    return call(
        Command.of(RequestCode.REGISTER_TOPIC)
            .withHeader(Map.of("topic", topic))
            .withJsonBody(Map.of("queueDatas", queues)));
  }
}
