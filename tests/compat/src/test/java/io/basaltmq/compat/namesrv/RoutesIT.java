package io.basaltmq.compat.namesrv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.basaltmq.compat.support.Admins;
import io.basaltmq.compat.support.NameServerApi;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.body.ClusterInfo;
import org.apache.rocketmq.remoting.protocol.route.TopicRouteData;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesIT {
  @RegisterExtension final Rig rig = new Rig();

  private final String cluster = Names.unique("cluster");
  private final String topic = Names.unique("topic");
  private NameServerApi nameServer;
  private DefaultMQAdminExt admin;
  private FakeBroker broker;

  enum Leaving {
    UNREGISTER,
    CLOSE,
    SILENCE
  }

  @BeforeEach
  void start() throws Exception {
    nameServer = rig.nameServer(rig.sideNameServer());
    admin = Admins.start(rig, rig.sideNameServer());
    broker = broker(Names.unique("broker"), 0);
  }

  @ParameterizedTest(name = "compressed: {0}")
  @ValueSource(booleans = {false, true})
  void aRegistrationBecomesARoute(boolean compressed) throws Exception {
    nameServer.route(topic).expect(ResponseCode.TOPIC_NOT_EXIST);

    broker.wire.call(broker.registration(compressed)).ok();

    TopicRouteData route = admin.examineTopicRouteInfo(topic);
    assertThat(route.getQueueDatas())
        .extracting("brokerName", "readQueueNums", "writeQueueNums", "perm")
        .containsExactly(tuple(broker.name, 4, 3, 6));
    assertThat(route.getBrokerDatas())
        .extracting("cluster", "brokerName", "brokerAddrs")
        .containsExactly(tuple(cluster, broker.name, Map.of(0L, broker.address)));
  }

  @Test
  void aRegistrationWithAWrongChecksumIsRefused() {
    broker
        .wire
        .call(broker.registration(false).with("bodyCrc32", 1))
        .expect(ResponseCode.SYSTEM_ERROR);

    nameServer.route(topic).expect(ResponseCode.TOPIC_NOT_EXIST);
  }

  @Test
  void routesAndClusterInfoListEveryMasterAndSlave() throws Exception {
    FakeBroker slave = broker(broker.name, 1);
    FakeBroker second = broker(Names.unique("broker"), 0);
    broker.register();
    second.register();

    assertThat(slave.register().field("masterAddr")).isEqualTo(broker.address);

    ClusterInfo info = admin.examineBrokerClusterInfo();
    assertThat(info.getClusterAddrTable().get(cluster))
        .containsExactlyInAnyOrder(broker.name, second.name);
    Map<Long, String> pair = Map.of(0L, broker.address, 1L, slave.address);
    assertThat(info.getBrokerAddrTable().get(broker.name).getBrokerAddrs()).isEqualTo(pair);
    assertThat(admin.examineTopicRouteInfo(topic).getBrokerDatas())
        .extracting("brokerAddrs")
        .containsExactlyInAnyOrder(pair, Map.of(0L, second.address));
  }

  @Test
  void numberKeysAreBareUnlessTheClientReadsStandardJson() {
    broker.register();
    String bare = "{0:\"" + broker.address + "\"}";
    String quoted = "{\"0\":\"" + broker.address + "\"}";
    Request fromGo = NameServerApi.routeRequest(topic).version(317);

    assertThat(nameServer.call(fromGo).ok().text()).contains(bare).doesNotContainAnyWhitespaces();
    assertThat(nameServer.call(fromGo.with("acceptStandardJsonOnly", true)).ok().text())
        .contains(quoted);
    assertThat(nameServer.route(topic).ok().text()).contains(quoted);
    assertThat(nameServer.call(Request.of(RequestCode.GET_BROKER_CLUSTER_INFO)).ok().text())
        .contains(bare);
  }

  @Test
  void writePermissionIsWipedAndRestored() throws Exception {
    broker.register();
    String address = rig.sideNameServer().address();

    assertThat(admin.wipeWritePermOfBroker(address, broker.name)).isEqualTo(2);
    assertThat(permission()).isEqualTo(PermName.PERM_READ);

    assertThat(admin.addWritePermOfBroker(address, broker.name)).isEqualTo(2);
    assertThat(permission()).isEqualTo(PermName.PERM_READ | PermName.PERM_WRITE);
  }

  @Test
  void topicsAreListedWholeByClusterAndByUnitFlag() throws Exception {
    String unit = Names.unique("unit");
    String unitSub = Names.unique("unit-sub");
    String both = Names.unique("both");
    broker.add(new TopicConfig(unit, 1, 1, 6, 1));
    broker.add(new TopicConfig(unitSub, 1, 1, 6, 2));
    broker.add(new TopicConfig(both, 1, 1, 6, 3)).register();
    List<String> all = List.of(broker.name, topic, unit, unitSub, both);

    assertThat(admin.fetchAllTopicList().getTopicList()).containsAll(all);
    assertThat(admin.fetchTopicsByCLuster(cluster).getTopicList()).hasSameElementsAs(all);
    assertThat(list(RequestCode.GET_SYSTEM_TOPIC_LIST_FROM_NS))
        .contains(cluster, broker.name)
        .doesNotContain(topic);
    assertThat(list(RequestCode.GET_UNIT_TOPIC_LIST)).containsOnly(unit, both);
    assertThat(list(RequestCode.GET_HAS_UNIT_SUB_TOPIC_LIST)).containsOnly(unitSub, both);
    assertThat(list(RequestCode.GET_HAS_UNIT_SUB_UNUNIT_TOPIC_LIST)).containsOnly(unitSub);
  }

  @Test
  void aTopicIsDeletedFromOneClusterOrFromAll() throws Exception {
    var elsewhere =
        new FakeBroker(
            rig.connect(rig.sideNameServer()), Names.unique("cluster"), Names.unique("broker"), 0);
    elsewhere.add(new TopicConfig(topic)).register();
    broker.register();
    Set<String> addresses = Set.of(rig.sideNameServer().address());
    Request delete = Request.of(RequestCode.DELETE_TOPIC_IN_NAMESRV).with("topic", topic);

    nameServer.call(delete.with("clusterName", cluster)).ok();
    assertThat(admin.examineTopicRouteInfo(topic).getQueueDatas())
        .extracting("brokerName")
        .containsExactly(elsewhere.name);

    admin.deleteTopicInNameServer(addresses, topic);
    nameServer.route(topic).expect(ResponseCode.TOPIC_NOT_EXIST);
  }

  @ParameterizedTest
  @EnumSource
  void aBrokerThatLeavesIsGoneFromEveryTable(Leaving how) throws Exception {
    broker.register();
    nameServer.route(topic).ok();

    switch (how) {
      case UNREGISTER -> broker.unregister();
      case CLOSE -> broker.wire.close();
      case SILENCE ->
          broker.wire.call(broker.registration(false).with("heartbeatTimeoutMillis", 300)).ok();
    }

    nameServer.awaitNoRoute(topic);
    ClusterInfo info = admin.examineBrokerClusterInfo();
    assertThat(info.getClusterAddrTable()).doesNotContainKey(cluster);
    assertThat(info.getBrokerAddrTable()).doesNotContainKey(broker.name);
    assertThat(admin.fetchAllTopicList().getTopicList()).doesNotContain(topic, broker.name);
  }

  private FakeBroker broker(String name, long id) {
    return new FakeBroker(rig.connect(rig.sideNameServer()), cluster, name, id)
        .add(new TopicConfig(topic, 4, 3));
  }

  private int permission() throws Exception {
    return admin.examineTopicRouteInfo(topic).getQueueDatas().get(0).getPerm();
  }

  private List<String> list(int code) {
    return nameServer.topics(Request.of(code));
  }
}
