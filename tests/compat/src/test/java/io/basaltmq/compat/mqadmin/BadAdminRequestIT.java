package io.basaltmq.compat.mqadmin;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A mistaken admin request gets an error that names the mistake, and changes nothing. */
class BadAdminRequestIT {
  private static final String VAGUE =
      "Stock accepts some of these, and answers others with a stack trace.";

  @RegisterExtension final Site site = Site.shared();

  @Test
  void aResetNeedsItsTopicItsGroupAndAnOffsetInTheQueue() {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 1, 1);

    assertRefused(reset("absent-topic", group), "absent-topic")
        .expect(ResponseCode.TOPIC_NOT_EXIST);
    assertRefused(reset(orders.topic(), "absent-group"), "absent-group")
        .expect(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST);
    assertRefused(reset(orders.topic(), group).with("queueId", 0).with("offset", 99), "99");
    assertRefused(reset(orders.topic(), group).with("queueId", 0).with("offset", -7), "-7");

    assertThat(orders.committed(site, group)).containsExactly(1L, 1L);
  }

  @Test
  void whatDoesNotExistIsNamed() {
    assertRefused(
        Request.of(RequestCode.QUERY_CONSUME_TIME_SPAN)
            .with("topic", "absent")
            .with("group", "group"),
        "absent");
    assertRefused(
        Request.of(RequestCode.GET_CONSUMER_CONNECTION_LIST).with("consumerGroup", "absent"),
        "absent");
    assertRefused(
        Request.of(RequestCode.GET_PRODUCER_CONNECTION_LIST).with("producerGroup", "absent"),
        "absent");
    assertRefused(
        Request.of(RequestCode.GET_CONSUMER_RUNNING_INFO)
            .with("consumerGroup", "group")
            .with("clientId", "absent")
            .with("jstackEnable", false),
        "absent");
    assertRefused(
        Request.of(RequestCode.VIEW_BROKER_STATS_DATA)
            .with("statsName", "ABSENT")
            .with("statsKey", "key"),
        "ABSENT");
  }

  @Test
  void anEntryOfAListNeedsAName() {
    site.broker()
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_TOPIC_LIST)
                .body("{\"topicConfigList\":[{\"readQueueNums\":1}]}"))
        .expect(ResponseCode.INVALID_PARAMETER);
    site.broker()
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP_LIST)
                .body("{\"groupConfigList\":[{\"retryMaxTimes\":1}]}"))
        .expect(ResponseCode.INVALID_PARAMETER);
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        207, 352, 353, 401, 300, 343, 345, 222, 223, 303, 308, 314, 321, 203, 204, 307, 309, 315,
        355
      })
  @Differs(VAGUE)
  void aRequestWithoutItsFieldsIsRefused(int code) {
    Frame reply = site.broker().call(Request.of(code)).expect(ResponseCode.INVALID_PARAMETER);

    assertThat(reply.remark()).isNotBlank().doesNotContain("Exception");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      18  | {"topicConfigList":
      18  | {"topicConfigList":[null]}
      225 | {"groupConfigList":7}
      225 | {"groupConfigList":[null]}
      401 | {"topic":"t","consumerGroup":"g","mode":"SIDEWAYS"}
      """)
  @Differs(VAGUE)
  void aMalformedBodyIsRefused(int code, String body) {
    Frame reply =
        site.broker().call(Request.of(code).body(body)).expect(ResponseCode.INVALID_PARAMETER);

    assertThat(reply.remark()).isNotBlank().doesNotContain("Exception");
  }

  @Test
  @Differs(VAGUE)
  void oneBadEntryRefusesAWholeList() {
    String topic = Names.unique("topic");
    String group = Names.unique("group");
    var good = new TopicConfig(topic, 1, 1, 6);
    var compacted = new TopicConfig(Names.unique("topic"), 1, 1, 6);
    compacted.setAttributes(Map.of("+cleanup.policy", "COMPACTION"));

    assertRefused(topics(good, new TopicConfig("no spaces", 1, 1, 6)), "no spaces");
    assertRefused(topics(good, new TopicConfig(Names.unique("topic"), 1, 1, 99)), "perm");
    assertRefused(topics(good, new TopicConfig(Names.unique("topic"), -1, 1, 6)), "readQueueNums");
    assertRefused(topics(good, compacted), "not supported");
    assertRefused(
        Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP_LIST)
            .body(
                JSON.toJSONString(
                    Map.of(
                        "groupConfigList",
                        List.of(Map.of("groupName", group), Map.of("groupName", "no spaces"))))),
        "no spaces");

    site.broker()
        .call(Request.of(RequestCode.GET_TOPIC_CONFIG).with("topic", topic))
        .expect(ResponseCode.TOPIC_NOT_EXIST);
    assertThat(site.groups()).doesNotContain(group);
  }

  @Test
  @Differs(VAGUE)
  void valuesOutOfRangeAreRefused() {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 1, 1);

    assertRefused(reset(orders.topic(), group).with("queueId", 9), "9");
    assertRefused(reset(orders.topic(), group).with("queueId", 0).with("offset", 4), "4");
    assertRefused(reset(orders.topic(), group).with("timestamp", "noon"), "timestamp");
    assertRefused(entries(orders).with("queueId", 9), "9");
    assertRefused(entries(orders).with("count", -1), "count");
    assertRefused(entries(orders).with("count", Integer.MAX_VALUE), "count");
    assertRefused(entries(orders).with("index", 77), "77");
    assertRefused(
        Request.of(RequestCode.GET_ALL_TOPIC_CONFIG).with("topicSeq", -1).with("maxTopicNum", 2),
        "-1");
    assertRefused(
        Request.of(RequestCode.GET_ALL_SUBSCRIPTIONGROUP_CONFIG)
            .with("groupSeq", 0)
            .with("maxGroupNum", 0),
        "0");
    assertRefused(
        Request.of(RequestCode.CLONE_GROUP_OFFSET)
            .with("srcGroup", group)
            .with("destGroup", "no spaces")
            .with("topic", orders.topic())
            .with("offline", true),
        "no spaces");
    assertRefused(
        Request.of(RequestCode.INVOKE_BROKER_TO_GET_CONSUMER_STATUS)
            .with("group", group)
            .with("topic", orders.topic()),
        group);
    assertRefused(
        Request.of(RequestCode.EXPORT_ROCKSDB_CONFIG_TO_JSON).with("configType", "colours"),
        "colours");

    assertThat(orders.committed(site, group)).containsExactly(1L, 1L);
  }

  @Test
  @Differs(VAGUE)
  void onlyARealMessageIsHandedToAConsumer() throws Exception {
    var orders = Orders.on(site);
    Site.Listener listener = orders.consumed(site);
    Request direct =
        Request.of(RequestCode.CONSUME_MESSAGE_DIRECTLY)
            .with("consumerGroup", listener.group())
            .with("clientId", listener.clientId())
            .with("topic", orders.topic());
    long insideARecord = orders.messages().get(0).getCommitLogOffset() + 1;

    assertRefused(direct.with("msgId", "not-an-id"), "not-an-id");
    assertRefused(
        direct.with(
            "msgId", orders.offsetId(0).substring(0, 16) + "%016X".formatted(insideARecord)),
        String.valueOf(insideARecord));

    assertThat(listener.inbox().bodies()).hasSize(5);
  }

  private Frame assertRefused(Request request, String named) {
    Frame reply = site.broker().call(request);
    assertThat(reply.code()).as("the code for %s", request).isNotEqualTo(ResponseCode.SUCCESS);
    assertThat(reply.remark())
        .as("the remark on %s", request)
        .contains(named)
        .doesNotContain("Exception");
    return reply;
  }

  private static Request reset(String topic, String group) {
    return Request.of(RequestCode.INVOKE_BROKER_TO_RESET_OFFSET)
        .with("topic", topic)
        .with("group", group)
        .with("timestamp", 0)
        .with("isForce", true);
  }

  private static Request entries(Orders orders) {
    return Request.of(RequestCode.QUERY_CONSUME_QUEUE)
        .on(orders.first())
        .with("index", 0)
        .with("count", 10);
  }

  private static Request topics(TopicConfig... configs) {
    return Request.of(RequestCode.UPDATE_AND_CREATE_TOPIC_LIST)
        .body(JSON.toJSONString(Map.of("topicConfigList", configs)));
  }
}
