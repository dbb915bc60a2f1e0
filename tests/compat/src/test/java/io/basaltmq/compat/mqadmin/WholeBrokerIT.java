package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.mqadmin.Output.row;
import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.Configs;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.body.ResetOffsetBody;
import org.apache.rocketmq.remoting.protocol.body.SubscriptionGroupWrapper;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What counts, changes or restarts a whole broker, and so takes turns on one of its own. */
@Execution(ExecutionMode.SAME_THREAD)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class WholeBrokerIT {
  /** Stock first looks for expired files a minute after it starts. */
  private static final Duration FIRST_CLEANING = Duration.ofSeconds(100);

  private static final String[] RATES = {
    "putTps", "getTransferredTps", "getTotalTps", "getFoundTps", "getMissTps"
  };

  /** Every full segment has expired, but the hour for deleting them is far off. */
  @RegisterExtension
  final Site site =
      Site.ofClass(
          Specs.smallSegments()
              .with("fileReservedTime", 0)
              .with(
                  "deleteWhen",
                  "%02d".formatted(LocalTime.now(ZoneId.systemDefault()).plusHours(12).getHour()))
              .with("diskMaxUsedSpaceRatio", 95)
              .with("cleanResourceInterval", 100)
              .with("useServerSideResetOffset", false));

  @TempDir Path directory;

  @Test
  @Order(1)
  void trafficIsCounted() throws Exception {
    long began = System.currentTimeMillis();
    var orders = Orders.on(site); // Sends five messages, and reads them back.
    String group = orders.groupAt(site, 1, 2);
    site.broker().call(Requests.pull(orders.first(), 1).with("consumerGroup", group)).ok();
    DefaultMQAdminExt admin = site.admin();
    // Stock samples these every ten seconds.
    eventually(
        () -> {
          assertThat(
                  admin
                      .viewBrokerStatsData(site.address(), "TOPIC_PUT_NUMS", orders.topic())
                      .getStatsMinute()
                      .getSum())
              .isEqualTo(5);
          assertThat(
                  admin
                      .viewBrokerStatsData(
                          site.address(), "GROUP_GET_NUMS", orders.topic() + "@" + group)
                      .getStatsMinute()
                      .getSum())
              .isEqualTo(2);
          assertThat(admin.fetchBrokerRuntimeStats(site.address()).getTable())
              .extractingByKeys(RATES)
              .allSatisfy(rates -> assertThat(rates).isNotBlank());
        });

    List<String> stats =
        site.mqadmin("statsAll -t {}", orders.topic()).cellsAfter(orders.topic(), group);
    assertThat(stats)
        .as("lag, rates in and out, totals in and out")
        .startsWith("2")
        .endsWith("5", "2");
    assertThat(stats.subList(1, 3)).allMatch(rate -> Double.parseDouble(rate) > 0);

    Output status = site.mqadmin("brokerStatus -b {}", site.address());
    assertThat(status.lines())
        .contains(
            "brokerVersionDesc : V5_5_0",
            "brokerActive : true",
            "commitLogMinOffset : 0",
            "msgPutTotalTodayNow : 5",
            "msgGetTotalTodayNow : 7",
            "msgPutTotalYesterdayMorning : 0",
            "msgGetTotalYesterdayMorning : 0");
    MessageExt last = orders.messages().get(4);
    assertThat(Long.parseLong(status.after("commitLogMaxOffset :")))
        .isGreaterThanOrEqualTo(last.getCommitLogOffset() + last.getStoreSize());
    assertThat(Long.parseLong(status.after("bootTimestamp :")))
        .isBetween(began - Duration.ofMinutes(2).toMillis(), began);
    assertThat(Long.parseLong(status.after("earliestMessageTimeStamp :")))
        .isBetween(began - Duration.ofMinutes(2).toMillis(), orders.storedAt(0));
    assertThat(Double.parseDouble(status.after("commitLogDiskRatio :")))
        .isStrictlyBetween(0.0, 1.0);
    for (String rates : RATES) {
      assertThat(status.cellsAfter(rates, ":"))
          .as(rates)
          .isNotEmpty()
          .allMatch(rate -> Double.parseDouble(rate) >= 0);
    }

    // Yesterday's and today's counts, in and out, add up whenever midnight falls.
    List<Integer> days =
        site.mqadmin("clusterList -m").cellsAfter(Rig.CLUSTER, Rig.BROKER).stream()
            .map(Integer::valueOf)
            .toList();
    assertThat(List.of(days.get(0) + days.get(2), days.get(1) + days.get(3))).containsExactly(5, 7);

    site.mqadmin("exportMetrics -c {} -f {}", Rig.CLUSTER, directory);
    JSONObject quota =
        JSON.parseObject(Files.readString(directory.resolve("metrics.json")))
            .getJSONObject("evaluateReport")
            .getJSONObject(Rig.BROKER)
            .getJSONObject("runtimeQuota");
    assertThat(quota).containsEntry("topicSize", 1).containsEntry("groupSize", 2);
    assertThat(quota.getDouble("messageAverageSize")).isBetween(100.0, 400.0);
  }

  @Test
  void topicsAndGroupsComeInPages() throws Exception {
    for (int i = 0; i < 5; i++) {
      site.offlineGroup(site.topic(1));
    }

    assertPages(RequestCode.GET_ALL_TOPIC_CONFIG, "Topic", "topicConfigTable");
    assertPages(RequestCode.GET_ALL_SUBSCRIPTIONGROUP_CONFIG, "Group", "subscriptionGroupTable");
  }

  @Test
  @Differs("Stock's client stops one short of the total, and so loses a last page of one entry.")
  void theAdminClientGetsEveryEntryWhateverItsPageSize() throws Exception {
    site.offlineGroup(site.topic(1));
    site.offlineGroup(site.topic(1));
    DefaultMQAdminExt admin = site.admin();
    Set<String> topics =
        admin
            .getAllTopicConfig(site.address(), Patience.LIMIT_MILLIS)
            .getTopicConfigTable()
            .keySet();
    Set<String> groups =
        admin
            .getAllSubscriptionGroup(site.address(), Patience.LIMIT_MILLIS)
            .getSubscriptionGroupTable()
            .keySet();

    admin
        .getDefaultMQAdminExtImpl()
        .getMqClientInstance()
        .getClientConfig()
        .setMaxPageSizeInGetMetadata(1);

    assertThat(admin.getAllTopicConfig(site.address(), Patience.LIMIT_MILLIS).getTopicConfigTable())
        .containsOnlyKeys(topics);
    assertThat(
            admin
                .getAllSubscriptionGroup(site.address(), Patience.LIMIT_MILLIS)
                .getSubscriptionGroupTable())
        .containsOnlyKeys(groups);
  }

  @Test
  void writePermissionIsWipedAndRestored() {
    String topic = site.topic(1);

    assertThat(site.mqadmin("wipeWritePerm -b {}", Rig.BROKER).text()).containsPattern("OK, [1-9]");
    assertThat(site.nameServer().route(topic).text()).contains("\"perm\":4");

    assertThat(site.mqadmin("addWritePerm -b {}", Rig.BROKER).text()).containsPattern("OK, [1-9]");
    assertThat(site.nameServer().route(topic).text()).contains("\"perm\":6");
  }

  @Test
  void withoutServerSideResetsALiveConsumerIsCalled() {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 3, 0);
    var member = new Heartbeat("member", group, orders.topic());
    site.broker().call(member.full()).ok();

    // Without force, no queue moves forward.
    Output output =
        site.mqadmin(
            "resetOffsetByTime -g {} -t {} -s {} -f false",
            group,
            orders.topic(),
            orders.storedAt(1));
    assertThat(output.lines()).contains(row(Rig.BROKER, 0, 1), row(Rig.BROKER, 1, 0));
    assertThat(nextReset(group)).isEqualTo(Map.of(orders.first(), 1L, orders.second(), 0L));

    site.mqadmin("skipAccumulatedMessage -g {} -t {} -f false", group, orders.topic());
    assertThat(nextReset(group)).isEqualTo(Map.of(orders.first(), 3L, orders.second(), 0L));

    site.mqadmin("skipAccumulatedMessage -g {} -t {}", group, orders.topic());
    assertThat(nextReset(group)).isEqualTo(Map.of(orders.first(), 3L, orders.second(), 2L));
  }

  @Test
  void aCppConsumerIsCalledWithAList() {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 3, 2);
    site.broker().call(new Heartbeat("member", group, orders.topic()).full()).ok();

    // The tool takes -c to mean both a cluster and C++.
    site.mqadmin(
        "resetOffsetByTime -g {} -t {} -s {} -c {}",
        group,
        orders.topic(),
        orders.storedAt(1),
        Rig.CLUSTER);

    assertThat(nextResetCall().json().getJSONArray("offsetTable"))
        .containsExactlyInAnyOrder(
            Map.of("topic", orders.topic(), "brokerName", Rig.BROKER, "queueId", 0, "offset", 1),
            Map.of("topic", orders.topic(), "brokerName", Rig.BROKER, "queueId", 1, "offset", 0));
  }

  @Test
  void withoutServerSideResetsTheToolResetsAnOfflineGroup() {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 3, 2);

    Output output =
        site.mqadmin(
            "resetOffsetByTime -g {} -t {} -s {}", group, orders.topic(), orders.storedAt(1));

    assertThat(output.lines())
        .contains(row(Rig.BROKER, 0, 3, 3, 1, 1), row(Rig.BROKER, 1, 2, 2, 0, 0));
    assertThat(orders.committed(site, group)).containsExactly(1L, 0L);
  }

  @Test
  void cleaningUpTakesOnlyWhatHasExpired() {
    MessageQueue queue = Rig.queue(site.topic(1), 0);
    List<String> bodies = numbered("filler", 12, Specs.SMALL_SEGMENT_BYTES / 10);
    site.broker().sendAll(queue, bodies);
    Path oldest = site.cluster().broker().storeDirectory().resolve("commitlog/" + "0".repeat(20));
    assertThat(oldest).exists();

    assertThat(site.mqadmin("deleteExpiredCommitLog -b {}", site.address()).text())
        .isEqualTo("success");

    eventually(
        FIRST_CLEANING,
        () -> {
          assertThat(oldest).doesNotExist();
          assertThat(site.broker().minOffset(queue)).isPositive();
        });
    assertThat(site.mqadmin("cleanExpiredCQ -b {}", site.address()).text()).isEqualTo("success");
    assertThat(site.mqadmin("cleanUnusedTopic -c {}", Rig.CLUSTER).text()).isEqualTo("success");
    assertThat(bodies(site.broker().read(queue)))
        .isNotEmpty()
        .isEqualTo(bodies.subList((int) site.broker().minOffset(queue), 12));
  }

  @Test
  @OursOnly("Stock needs its RocksDB timer store to have been started.")
  void theTimerEngineIsSwitched() {
    for (String engine : List.of("F", "R")) {
      assertThat(site.mqadmin("switchTimerEngine -b {} -e {}", site.address(), engine).text())
          .contains("success");

      assertThat(Configs.ofBroker(site.broker().wire()).read())
          .containsEntry("timerRocksDBEnable", String.valueOf(engine.equals("R")));
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void deletedGroupsResetsAndBansSurviveARestart() throws Exception {
    var orders = Orders.on(site);
    String withOffsets = orders.groupAt(site, 1, 2);
    String withoutOffsets = orders.groupAt(site, 2, 1);
    String banned = orders.groupAt(site, 0, 0);
    site.admin().updateAndGetGroupReadForbidden(site.address(), banned, orders.topic(), false);

    site.mqadmin("skipAccumulatedMessage -g {} -t {}", banned, orders.topic());
    site.mqadmin("deleteSubGroup -b {} -g {}", site.address(), withOffsets);
    site.mqadmin("deleteSubGroup -b {} -g {} -r true", site.address(), withoutOffsets);
    assertThat(orders.committed(site, withOffsets)).containsExactly(1L, 2L);
    assertThat(orders.committed(site, withoutOffsets)).containsExactly(-1L, -1L);
    site.restartBroker();

    SubscriptionGroupWrapper groups =
        site.admin().getAllSubscriptionGroup(site.address(), Patience.LIMIT_MILLIS);
    assertThat(groups.getSubscriptionGroupTable())
        .containsKey(banned)
        .doesNotContainKey(withoutOffsets);
    assertThat(groups.getForbiddenTable().get(banned)).containsOnlyKeys(orders.topic());
    assertThat(orders.committed(site, banned)).containsExactly(3L, 2L);
    assertThat(orders.committed(site, withOffsets)).containsExactly(1L, 2L);
    assertThat(orders.committed(site, withoutOffsets)).containsExactly(-1L, -1L);
  }

  /** The next reset that reaches this test's connection. */
  private Frame nextResetCall() {
    return Stream.generate(site.broker().wire()::nextRequest)
        .filter(frame -> frame.code() == RequestCode.RESET_CONSUMER_CLIENT_OFFSET)
        .findFirst()
        .orElseThrow();
  }

  private Map<MessageQueue, Long> nextReset(String group) {
    Frame call = nextResetCall();
    assertThat(call.field("group")).isEqualTo(group);
    return ResetOffsetBody.decode(call.body(), ResetOffsetBody.class).getOffsetTable();
  }

  private void assertPages(int code, String noun, String table) {
    Set<String> all =
        site.broker().call(Request.of(code)).ok().json().getJSONObject(table).keySet();
    List<String> paged = new ArrayList<>();
    String version = "";
    while (paged.size() < all.size()) {
      Frame page =
          site.broker()
              .call(
                  Request.of(code)
                      .with(noun.toLowerCase(Locale.ROOT) + "Seq", paged.size())
                      .with("max" + noun + "Num", 2)
                      .with("dataVersion", version))
              .ok();
      assertThat(page.number("total" + noun + "Num")).isEqualTo(all.size());
      assertThat(page.json().getJSONObject(table)).hasSizeBetween(1, 3);
      paged.addAll(page.json().getJSONObject(table).keySet());
      version = page.json().getString("dataVersion");
    }
    assertThat(paged).containsExactlyInAnyOrderElementsOf(all);
  }
}
