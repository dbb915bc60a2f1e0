package io.basaltmq.compat.support;

import com.alibaba.fastjson.JSON;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/** The requests of a push consumer whose heartbeats say more than a {@link Heartbeat}'s can. */
public record Subscriber(String group, MessageQueue queue) {
  public Request clustering() {
    return heartbeat("CLUSTERING", subscription("TAG", "*", 1));
  }

  public Request broadcasting() {
    return heartbeat("BROADCASTING", subscription("TAG", "*", 1));
  }

  public Request filtering(String sql, long version) {
    return heartbeat("CLUSTERING", subscription("SQL92", sql, version));
  }

  /** Code 46, which a consumer sends as it starts. */
  public Request check(String sql) {
    Map<String, ?> body =
        Map.of(
            "clientId", group, "group", group, "subscriptionData", subscription("SQL92", sql, 1));
    return Request.of(RequestCode.CHECK_CLIENT_CONFIG).body(JSON.toJSONString(body));
  }

  /** From the start of the queue, under the subscription of the last heartbeat. */
  public Request pull() {
    return Requests.pull(queue, 0)
        .with("consumerGroup", group)
        .with("sysFlag", 0)
        .without("subscription");
  }

  private Map<String, ?> subscription(String type, String expression, long version) {
    return Map.of(
        "topic",
        queue.getTopic(),
        "expressionType",
        type,
        "subString",
        expression,
        "subVersion",
        version);
  }

  private Request heartbeat(String model, Map<String, ?> subscription) {
    Map<String, ?> consumer =
        Map.of(
            "groupName",
            group,
            "consumeType",
            "CONSUME_PASSIVELY",
            "messageModel",
            model,
            "consumeFromWhere",
            "CONSUME_FROM_FIRST_OFFSET",
            "subscriptionDataSet",
            List.of(subscription));
    return Request.of(RequestCode.HEART_BEAT)
        .body(JSON.toJSONString(Map.of("clientID", group, "consumerDataSet", List.of(consumer))));
  }
}
