package io.basaltmq.compat.mqadmin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.base.Splitter;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.admin.ConsumeStats;
import org.apache.rocketmq.remoting.protocol.body.ConsumeStatsList;
import org.apache.rocketmq.remoting.protocol.body.QueryCorrectionOffsetBody;
import org.apache.rocketmq.remoting.protocol.body.QueueTimeSpan;
import org.apache.rocketmq.remoting.protocol.heartbeat.SubscriptionData;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.apache.rocketmq.tools.admin.api.MessageTrack;
import org.apache.rocketmq.tools.admin.api.TrackType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the dashboard's pages ask of the admin API, beyond what the commands do. */
class DashboardIT {
  @RegisterExtension final Site site = Site.shared();
  private DefaultMQAdminExt admin;
  private Orders orders;

  @BeforeEach
  void setUp() throws MQClientException {
    admin = site.admin();
    orders = Orders.on(site);
  }

  @Test
  void topicsAndGroupsNameEachOther() throws Exception {
    String offline = orders.groupAt(site, 1, 1);
    Site.Listener live = site.listener(orders.topic(), "odd", List.of("order-1", "order-3"));

    assertThat(admin.queryTopicConsumeByWho(orders.topic()).getGroupList())
        .containsExactlyInAnyOrder(offline, live.group());
    assertThat(admin.queryTopicsByConsumer(offline).getTopicList()).containsExactly(orders.topic());
    SubscriptionData subscription = admin.querySubscription(live.group(), orders.topic());
    assertThat(subscription.getSubString()).isEqualTo("odd");
    assertThat(subscription.getTagsSet()).containsExactly("odd");
    assertThat(subscription.getCodeSet()).containsExactly("odd".hashCode());
    assertThat(admin.querySubscription(offline, orders.topic())).isNull();
  }

  @Test
  void aTimeSpanSaysHowOldTheBacklogIs() throws Exception {
    String group = orders.groupAt(site, 2, 2);
    long before = System.currentTimeMillis();

    List<QueueTimeSpan> spans = admin.queryConsumeTimeSpan(orders.topic(), group);

    assertThat(spans)
        .extracting(
            QueueTimeSpan::getMessageQueue,
            QueueTimeSpan::getMinTimeStamp,
            QueueTimeSpan::getMaxTimeStamp,
            QueueTimeSpan::getConsumeTimeStamp)
        .containsExactly(
            tuple(orders.first(), orders.storedAt(0), orders.storedAt(2), orders.storedAt(1)),
            tuple(orders.second(), orders.storedAt(3), orders.storedAt(4), orders.storedAt(4)));
    assertThat(spans.get(0).getDelayTime() + orders.storedAt(2))
        .isBetween(before, System.currentTimeMillis());
    assertThat(spans.get(1).getDelayTime()).isZero();
  }

  @Test
  void theLagOfAllGroupsAddsUp() throws Exception {
    String group = orders.groupAt(site, 1, 0);

    ConsumeStatsList all =
        admin.fetchConsumeStatsInBroker(site.address(), false, Patience.LIMIT_MILLIS);

    assertThat(all.getBrokerAddr()).isEqualTo(site.address());
    assertThat(statsOf(all, group::equals))
        .extracting(ConsumeStats::computeTotalDiff)
        .containsExactly(4L);
    assertThat(all.getTotalDiff())
        .isEqualTo(
            statsOf(all, any -> true).stream().mapToLong(ConsumeStats::computeTotalDiff).sum());
    assertThat(
            statsOf(
                admin.fetchConsumeStatsInBroker(site.address(), true, Patience.LIMIT_MILLIS),
                group::equals))
        .as("ordered topics only")
        .isEmpty();
  }

  @Test
  void consumersReportTheirOwnOffsetsAndWhatTheyConsumed() throws Exception {
    Site.Listener listener = orders.consumed(site);

    assertThat(admin.getConsumeStatus(orders.topic(), listener.group(), ""))
        .isEqualTo(Map.of(listener.clientId(), Map.of(orders.first(), 3L, orders.second(), 2L)));
    assertThat(admin.messageTrackDetail(admin.viewMessage(orders.topic(), orders.offsetId(2))))
        .extracting(MessageTrack::getConsumerGroup, MessageTrack::getTrackType)
        .containsExactly(tuple(listener.group(), TrackType.CONSUMED));
  }

  @Test
  void aGroupIsForbiddenOneTopic() throws Exception {
    String group = orders.groupAt(site, 0, 0);
    site.broker().call(new Heartbeat("member", group, orders.topic()).full()).ok();
    Request pull = Requests.pull(orders.first(), 0).with("consumerGroup", group).with("sysFlag", 0);

    assertThat(
            admin
                .updateAndGetGroupReadForbidden(site.address(), group, orders.topic(), false)
                .getReadable())
        .isFalse();

    site.broker().call(pull).expect(ResponseCode.NO_PERMISSION);
    assertThat(
            admin
                .updateAndGetGroupReadForbidden(site.address(), group, orders.topic(), null)
                .getReadable())
        .isFalse();
    assertThat(
            admin
                .getAllSubscriptionGroup(site.address(), Patience.LIMIT_MILLIS)
                .getForbiddenTable()
                .get(group))
        .containsOnlyKeys(orders.topic());
    assertThat(
            admin
                .updateAndGetGroupReadForbidden(site.address(), group, orders.topic(), true)
                .getReadable())
        .isTrue();
    site.broker().call(pull).ok();
  }

  @Test
  @Differs("Stock serves a pull that carries its subscription.")
  void aBanCoversEveryKindOfPull() throws Exception {
    String group = orders.groupAt(site, 0, 0);

    admin.updateAndGetGroupReadForbidden(site.address(), group, orders.topic(), false);

    site.broker()
        .call(Requests.pull(orders.first(), 0).with("consumerGroup", group))
        .expect(ResponseCode.NO_PERMISSION);
    site.broker().call(Requests.pull(orders.first(), 0)).ok();
  }

  @Test
  void aCorrectionOffsetIsThatOfTheSlowestGroup() {
    String compared = orders.groupAt(site, 2, 0);
    orders.groupAt(site, 1, 2);

    assertThat(correction(compared, "")).isEqualTo(Map.of(0, 1L, 1, 0L));
  }

  @Test
  @Differs("Stock deletes the offsets of the groups that it is asked to leave out.")
  void groupsThatACorrectionLeavesOutKeepTheirOffsets() {
    String compared = orders.groupAt(site, 2, 0);
    String ignored = orders.groupAt(site, 0, 0);
    orders.groupAt(site, 1, 2);

    assertThat(correction(compared, compared + "," + ignored))
        .isEqualTo(Map.of(0, 1L, 1, Long.MAX_VALUE));
    assertThat(orders.committed(site, ignored)).containsExactly(0L, 0L);
  }

  @Test
  @Differs("Stock leaves a rate out until it has run for that long.")
  void theRatesOfTenSecondsAMinuteAndTenMinutesShowTraffic() throws Exception {
    Map<String, String> table = admin.fetchBrokerRuntimeStats(site.address()).getTable();

    for (String rates : List.of("putTps", "getTransferredTps", "getTotalTps")) {
      assertThat(Splitter.on(' ').split(table.get(rates)))
          .as(rates)
          .hasSize(3)
          .allMatch(rate -> Double.parseDouble(rate) > 0);
    }
  }

  @Test
  void theSystemTopicsAreListed() {
    Frame reply =
        site.broker().call(Request.of(RequestCode.GET_SYSTEM_TOPIC_LIST_FROM_BROKER)).ok();

    assertThat(reply.json().getJSONArray("topicList"))
        .contains("TBW102", Rig.CLUSTER, Rig.BROKER, "RMQ_SYS_TRACE_TOPIC")
        .doesNotContain(orders.topic());
  }

  private Map<Integer, Long> correction(String compared, String leftOut) {
    Request request =
        Request.of(RequestCode.QUERY_CORRECTION_OFFSET)
            .with("topic", orders.topic())
            .with("compareGroup", compared)
            .with("filterGroups", leftOut);
    return QueryCorrectionOffsetBody.decode(
            site.broker().call(request).ok().body(), QueryCorrectionOffsetBody.class)
        .getCorrectionOffsets();
  }

  private static List<ConsumeStats> statsOf(ConsumeStatsList all, Predicate<String> groups) {
    return all.getConsumeStatsList().stream()
        .flatMap(byGroup -> byGroup.entrySet().stream())
        .filter(group -> groups.test(group.getKey()))
        .flatMap(group -> group.getValue().stream())
        .toList();
  }
}
