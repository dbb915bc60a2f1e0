package io.basaltmq.namesrv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.basaltmq.common.topic.Permission;
import io.basaltmq.namesrv.protocol.DataVersion;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MembershipTest extends Fixture {
  @BeforeEach
  void startServer() {
    start();
  }

  @Test
  void aBrokerThatUnregistersLeavesEveryTable() {
    ok(new Peer("a", 0, "m:1").joined().send(Command.of(RequestCode.UNREGISTER_BROKER)));
    assertNoTrace();
  }

  @Test
  void aBrokerWhoseConnectionClosesLeavesEveryTable() {
    new Peer("a", 0, "m:1").joined().disconnect();
    await().untilAsserted(this::assertNoTrace);
  }

  @Test
  void aSilentBrokerLeavesEveryTableAfterTwoMinutes() {
    new Peer("a", 0, "m:1").joined();
    advance(Duration.ofSeconds(119));
    await().during(Duration.ofMillis(100)).until(() -> allTopics().size() == 2);
    advance(Duration.ofSeconds(1));
    await().untilAsserted(this::assertNoTrace);
  }

  @Test
  void heartbeatsAndVersionChecksAreSignsOfLife() {
    Peer beating = new Peer("a", 0, "m:1").with("heartbeatTimeoutMillis", 10_000).joined();
    Peer checking = new Peer("a", 1, "s:1").with("heartbeatTimeoutMillis", 10_000).joined();
    new Peer("a", 2, "s:2").with("heartbeatTimeoutMillis", 10_000).joined();

    advance(Duration.ofSeconds(6));
    ok(beating.send(Command.of(RequestCode.BROKER_HEARTBEAT)));
    ok(compare(checking));
    advance(Duration.ofSeconds(6));

    await().until(() -> addresses("T").equals(Map.of(0L, "m:1", 1L, "s:1")));
  }

  @Test
  void theEndOfAnOldConnectionDoesNotDropARestartedBroker() {
    Peer before = new Peer("a", 0, "m:1").joined();
    before.with("brokerName", "witness").joined();
    new Peer("a", 0, "m:1").joined();

    before.disconnect();

    await().until(() -> route("T").brokerDatas().size() == 1);
    assertThat(route("T").brokerDatas().get(0).brokerName()).isEqualTo("a");
  }

  @Test
  void aSlaveLearnsItsMasterAndAddsNoTopics() {
    new Peer("a", 0, "m:1").joined();
    Command reply =
        new Peer("a", 1, "s:1").with("enableActingMaster", false).register(topic("T"), topic("V"));

    assertThat(reply.fields()).isEqualTo(Map.of("masterAddr", "m:1", "haServerAddr", "ha-m:1"));
    assertThat(allTopics()).containsExactlyInAnyOrder("T", "U");
    assertThat(text(members()))
        .isEqualTo(
            "{\"brokerMemberGroup\":{\"brokerAddrs\":{0:\"m:1\",1:\"s:1\"},"
                + "\"brokerName\":\"a\",\"cluster\":\"c1\"}}");
  }

  @Test
  void topicsOutliveTheMasterWhileASlaveRemains() {
    Peer master = new Peer("a", 0, "m:1").joined();
    new Peer("a", 1, "s:1").joined();
    ok(master.send(Command.of(RequestCode.UNREGISTER_BROKER)));
    assertThat(addresses("T")).isEqualTo(Map.of(1L, "s:1"));
  }

  @Test
  void aPromotedSlaveHasOneIdAndTheDeposedMasterIsRefused() {
    Peer deposed = new Peer("a", 0, "m:1").atVersion(1, 1).joined();
    new Peer("a", 1, "s:1").joined().with("brokerId", 0).atVersion(1, 2).joined();

    assertThat(deposed.register(topic("T"), topic("U")).remark()).contains("state version 2");
    ok(deposed.send(Command.of(RequestCode.UNREGISTER_BROKER)));
    assertThat(addresses("T")).isEqualTo(Map.of(0L, "s:1"));
  }

  @Test
  void theLowestSlaveStandsInReadOnlyUntilTheMasterReturns() {
    start("supportActingMaster=true");
    String membership = "rmq_sys_SYNC_BROKER_MEMBER_a";
    ok(new Peer("a", 2, "s:2").with("enableActingMaster", true).register(topic("T"), topic("U")));
    ok(
        new Peer("a", 1, "s:1")
            .with("enableActingMaster", true)
            .register(topic("T"), topic(membership)));

    assertThat(addresses("T")).isEqualTo(Map.of(0L, "s:1", 2L, "s:2"));
    assertThat(addresses(membership)).isEqualTo(Map.of(1L, "s:1", 2L, "s:2"));
    assertThat(permission("T")).isEqualTo(Permission.READ);

    new Peer("a", 0, "m:1").with("enableActingMaster", true).joined();
    assertThat(addresses("T")).isEqualTo(Map.of(0L, "m:1", 1L, "s:1", 2L, "s:2"));
    assertThat(permission("T")).isEqualTo(Permission.READ_WRITE);
  }

  @Test
  void aVersionCheckSaysWhetherToRegister() {
    var broker = new Peer("a", 0, "m:1");
    assertThat(compare(broker).fields()).containsEntry("changed", "true");
    assertThat(compare(broker.joined()).fields()).containsEntry("changed", "false");

    Command reply = compare(broker.atVersion(2, 0));
    assertThat(reply.fields()).containsEntry("changed", "true");
    assertThat(reply.jsonBody(DataVersion.class).counter()).isEqualTo(1);
  }

  @Test
  void aSingleTopicFromAnUnknownBrokerIsRefusedAndLeavesNothing() {
    Command reply = new Peer("a", 0, "m:1").register(topic("T"));
    assertThat(reply.code()).isEqualTo(ResponseCode.SYSTEM_ERROR);
    assertNoTrace();
  }

  private static Command compare(Peer broker) {
    return broker.send(Command.of(RequestCode.COMPARE_DATA_VERSION).withJsonBody(broker.version));
  }

  private Command members() {
    return ask(RequestCode.BROKER_MEMBER_GROUP, "clusterName", "c1", "brokerName", "a");
  }

  private void assertNoTrace() {
    assertThat(ask(RequestCode.TOPIC_ROUTE, "topic", "T").code())
        .isEqualTo(ResponseCode.TOPIC_NOT_EXIST);
    assertThat(text(ask(RequestCode.CLUSTER_INFO)))
        .isEqualTo("{\"brokerAddrTable\":{},\"clusterAddrTable\":{}}");
    assertThat(allTopics()).isEmpty();
    assertThat(topics(RequestCode.SYSTEM_TOPICS)).isEmpty();
    assertThat(text(members())).contains("\"brokerAddrs\":{}");
  }
}
