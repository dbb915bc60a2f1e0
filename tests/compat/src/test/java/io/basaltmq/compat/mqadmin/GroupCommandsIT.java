package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.mqadmin.Output.row;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.alibaba.fastjson.JSON;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.QuickExit;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.UtilAll;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.body.ConsumerRunningInfo;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;
import org.apache.rocketmq.tools.monitor.DefaultMonitorListener;
import org.apache.rocketmq.tools.monitor.MonitorConfig;
import org.apache.rocketmq.tools.monitor.MonitorService;
import org.apache.rocketmq.tools.monitor.UndoneMsgs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class GroupCommandsIT {
  @RegisterExtension final Site site = Site.shared();

  @Test
  void aGroupsSettingsAreReadBack() {
    String group = Names.unique("group");
    String policy = "{\"type\":\"CUSTOMIZED\",\"customizedRetryPolicy\":{\"next\":[1000,5000]}}";

    site.mqadmin(
        "updateSubGroup -c {} -g {} -s false -o true -q 2 -r 5 -p {}", Rig.CLUSTER, group, policy);

    Output config = site.mqadmin("getConsumerConfig -g {}", group);
    assertThat(config.lines())
        .contains(
            "groupName = " + group,
            "consumeEnable = false",
            "consumeBroadcastEnable = false",
            "consumeMessageOrderly = true",
            "retryQueueNums = 2",
            "retryMaxTimes = 5");
    assertThat(config.after("groupRetryPolicy")).contains("CUSTOMIZED", "[1000, 5000]");
  }

  @Test
  void aListOfGroupsIsCreatedFromAFile(@TempDir Path directory) throws Exception {
    String one = Names.unique("group");
    String two = Names.unique("group");
    String json =
        JSON.toJSONString(
            List.of(
                Map.of("groupName", one, "retryMaxTimes", 3),
                Map.of("groupName", two, "consumeEnable", false)));
    Path file = Files.writeString(directory.resolve("groups.json"), json);

    assertThat(site.mqadmin("updateSubGroupList -b {} -f {}", site.address(), file).text())
        .contains("success");

    Map<String, SubscriptionGroupConfig> groups =
        site.admin()
            .getAllSubscriptionGroup(site.address(), Patience.LIMIT_MILLIS)
            .getSubscriptionGroupTable();
    assertThat(List.of(groups.get(one), groups.get(two)))
        .extracting(
            SubscriptionGroupConfig::getRetryMaxTimes, SubscriptionGroupConfig::isConsumeEnable)
        .containsExactly(tuple(3, true), tuple(16, false));
  }

  @Test
  void deletingAGroupFromTheClusterTakesItsRetryTopic() {
    String group = site.offlineGroup(site.topic(1));

    assertThat(site.mqadmin("deleteSubGroup -c {} -g {} -r true", Rig.CLUSTER, group).text())
        .contains("success");

    assertThat(site.groups()).doesNotContain(group);
    site.broker()
        .call(Request.of(RequestCode.GET_TOPIC_CONFIG).with("topic", MixAll.getRetryTopic(group)))
        .expect(ResponseCode.TOPIC_NOT_EXIST);
  }

  @Test
  @Differs("Stock creates the group again as it looks for its kind.")
  void aGroupIsDeletedEvenIfItsOffsetsStay() {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 1, 2);

    site.mqadmin("deleteSubGroup -b {} -g {}", site.address(), group);

    assertThat(site.groups()).doesNotContain(group);
    assertThat(orders.committed(site, group)).containsExactly(1L, 2L);
  }

  @Test
  void pullModeMayBeSet() {
    String topic = site.topic(1);

    Output output =
        site.mqadmin(
            "setConsumeMode -b {} -t {} -g {} -m PULL",
            site.address(),
            topic,
            site.offlineGroup(topic));

    assertThat(output.after("set consume mode to")).isEqualTo(site.address() + " success.");
  }

  @Test
  void theLagOfAnOfflineGroupIsShown() {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 1, 2);
    String lastConsumed =
        UtilAll.timeMillisToHumanString2(orders.storedAt(0)).replaceAll(",.*", "");

    Output progress = site.mqadmin("consumerProgress -g {}", group);
    assertThat(progress.lines())
        .contains(
            row(orders.topic(), Rig.BROKER, 0, 3, 1, 2, 0, lastConsumed), "Consume Diff Total: 2");
    assertThat(progress.after(orders.topic(), Rig.BROKER, 1)).startsWith(row(2, 2, 0, 0));

    assertThat(site.mqadmin("consumerProgress").after(group)).isEqualTo("0 OFFLINE 0 2");

    Output all = site.mqadmin("brokerConsumeStats -b {} -l 1", site.address());
    assertThat(all.after(orders.topic(), group))
        .isEqualTo(row(Rig.BROKER, 0, 3, 1, 2, lastConsumed));
  }

  @Test
  @Differs("Stock has no route for the retry topic before the group's first heartbeat.")
  void aNewGroupHasATableOfProgress() {
    String group = Names.unique("group");
    site.mqadmin("updateSubGroup -c {} -g {}", Rig.CLUSTER, group);
    site.mqadmin("updateSubGroup -c {} -g {} -q 2", Rig.CLUSTER, group);

    Output progress = site.mqadmin("consumerProgress -g {}", group);

    assertThat(progress.lines()).contains("Consume Diff Total: 0");
    assertThat(progress.after(MixAll.getRetryTopic(group), Rig.BROKER, 1)).startsWith(row(0, 0, 0));
  }

  @Test
  @Differs("Stock has no route for the retry topic before the group's first heartbeat.")
  void aGroupThatOnlyPopsHasATableOfProgress() {
    var popper = new Popper(site.broker(), site.topic(1));
    site.broker().sendAll(Rig.queue(popper.topic(), 0), List.of("popped", "waiting"));
    popper.pop(popper.request(Popper.LONG_MILLIS).with("maxMsgNums", 1));
    site.nameServer().awaitRoute(MixAll.getRetryTopic(popper.group()));

    assertThat(site.mqadmin("consumerProgress -g {}", popper.group()).lines())
        .contains("Consume Diff Total: 2");
  }

  @Test
  void whatWasPulledAndNotCommittedIsInFlight() {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 1, 2);

    site.broker().call(Requests.pull(orders.first(), 1).with("consumerGroup", group)).ok();

    assertThat(site.mqadmin("consumerProgress -g {} -t {}", group, orders.topic()).lines())
        .contains("Consume Inflight Total: 2");
  }

  @Test
  void aLiveConsumerIsDescribed() throws Exception {
    var orders = Orders.on(site);
    Site.Listener listener = site.listener(orders.topic(), "odd", List.of("order-1", "order-3"));
    listener.awaitCommitted(site.broker(), orders.first(), 3);

    Output connection = site.mqadmin("consumerConnection -g {}", listener.group());
    assertThat(connection.after(listener.clientId())).matches("127\\.0\\.0\\.1:\\d+ JAVA V5_5_0");
    assertThat(connection.lines())
        .contains(
            row(orders.topic(), "odd"),
            "ConsumeType: CONSUME_PASSIVELY",
            "MessageModel: CLUSTERING",
            "ConsumeFromWhere: CONSUME_FROM_FIRST_OFFSET");

    assertThat(
            site.mqadmin("consumerProgress -g {} -s true", listener.group())
                .after(orders.topic(), Rig.BROKER, 0))
        .startsWith(row(3, 3, "127.0.0.1", 0, 0));

    Output status =
        site.mqadmin("consumerStatus -g {} -i {} -s", listener.group(), listener.clientId());
    assertThat(status.lines()).contains(row(orders.topic(), Rig.BROKER, 0, 3), "#Consumer jstack#");
  }

  @Test
  void anOfflineGroupHasNoConnection() {
    String group = site.offlineGroup(site.topic(1));

    assertThat(site.attempt("consumerConnection -g {}", group).errors())
        .contains("CODE: " + ResponseCode.CONSUMER_NOT_ONLINE);
  }

  @Test
  void aProducerIsDescribed() throws Exception {
    String topic = site.topic(1);
    DefaultMQProducer producer =
        site.clients().producer(null, setUp -> setUp.setHeartbeatBrokerInterval(200));
    String group = producer.getProducerGroup();
    producer.send(message(topic, "hello"));
    Request connections =
        Request.of(RequestCode.GET_PRODUCER_CONNECTION_LIST).with("producerGroup", group);
    eventually(() -> site.broker().call(connections).ok());

    assertThat(
            site.mqadmin("producerConnection -g {} -t {}", group, topic)
                .after("0001", producer.buildMQClientId()))
        .matches("127\\.0\\.0\\.1:\\d+ JAVA V5_5_0");
    assertThat(
            site.mqadmin("producer -b {}", site.address()).after("producer group (" + group + ")"))
        .contains(
            "clientId=" + producer.buildMQClientId(),
            "127.0.0.1:",
            "language=JAVA",
            "version=" + MQVersion.CURRENT_VERSION)
        .containsPattern("lastUpdateTimestamp=\\d{13}");

    QuickExit.run(producer::shutdown);
    eventually(() -> site.broker().call(connections).expect(ResponseCode.SYSTEM_ERROR));
  }

  /** The command only logs, after 20 s, so this runs one round of the service that it starts. */
  @Test
  void startMonitoringReportsLagAndRunningConsumers() throws Exception {
    var orders = Orders.on(site);
    Site.Listener listener = orders.consumed(site);
    Map<String, Long> lagByTopic = new HashMap<>();
    Set<String> clients = new HashSet<>();
    var config = new MonitorConfig();
    config.setNamesrvAddr(site.cluster().nameServer().address());
    var reports =
        new DefaultMonitorListener() {
          @Override
          public void reportUndoneMsgs(UndoneMsgs lag) {
            lagByTopic.put(lag.getTopic(), lag.getUndoneMsgsTotal());
          }

          @Override
          @SuppressWarnings("NonApiType") // The interface asks for it.
          public void reportConsumerRunningInfo(TreeMap<String, ConsumerRunningInfo> byClient) {
            clients.addAll(byClient.keySet());
          }
        };
    var monitor = new MonitorService(config, reports, null);
    monitor.start();
    try {
      monitor.doMonitorWork();
    } finally {
      QuickExit.run(monitor::shutdown);
    }

    assertThat(lagByTopic).containsEntry(orders.topic(), 0L);
    assertThat(clients).contains(listener.clientId());
    Mqadmin.noteSuccess("startMonitoring");
  }
}
