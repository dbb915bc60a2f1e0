package io.basaltmq.compat.support;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.serializer.SerializerFeature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/** The heartbeats of a push consumer that has one subscription. */
public record Heartbeat(String clientId, String group, String topic, List<String> tags) {
  public static final long SUBSCRIPTION_VERSION = 1_000;

  /** Subscribed to every tag. */
  public Heartbeat(String clientId, String group, String topic) {
    this(clientId, group, topic, List.of());
  }

  /** The first form, which always holds the subscription. */
  public Request full() {
    return request(Map.of(), List.of(subscription()));
  }

  public Request fullWithFingerprint(int fingerprint) {
    return request(Map.of("heartbeatFingerprint", fingerprint), List.of(subscription()));
  }

  public Request fingerprintOnly(int fingerprint) {
    return request(Map.of("heartbeatFingerprint", fingerprint, "withoutSub", true), List.of());
  }

  /** One heartbeat for many groups, which subscribe to nothing. */
  public static Request ofGroups(List<String> groups) {
    List<?> consumers = groups.stream().map(name -> Map.of("groupName", name)).toList();
    return Request.of(RequestCode.HEART_BEAT)
        .body(JSON.toJSONString(Map.of("clientID", "many", "consumerDataSet", consumers)));
  }

  public Request unregister() {
    return Request.of(RequestCode.UNREGISTER_CLIENT)
        .with("clientID", clientId)
        .with("consumerGroup", group);
  }

  private Map<String, ?> subscription() {
    return Map.of(
        "topic",
        topic,
        "subString",
        tags.isEmpty() ? "*" : String.join(" || ", tags),
        "tagsSet",
        tags,
        "codeSet",
        tags.stream().map(String::hashCode).toList(),
        "subVersion",
        SUBSCRIPTION_VERSION,
        "expressionType",
        "TAG");
  }

  private Request request(Map<String, ?> form, List<?> subscriptions) {
    Map<String, ?> consumer =
        Map.of(
            "groupName", group,
            "consumeType", "CONSUME_PASSIVELY",
            "messageModel", "CLUSTERING",
            "consumeFromWhere", "CONSUME_FROM_FIRST_OFFSET",
            "subscriptionDataSet", subscriptions);
    Map<String, Object> body = new HashMap<>(form);
    body.put("clientID", clientId);
    body.put("consumerDataSet", List.of(consumer));
    return Request.of(RequestCode.HEART_BEAT)
        .body(JSON.toJSONString(body, SerializerFeature.DisableCircularReferenceDetect));
  }
}
