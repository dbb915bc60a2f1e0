package io.basaltmq.broker.core.client;

import static io.basaltmq.fuzz.Target.same;

import io.basaltmq.access.PolicyForm;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.common.topic.RequestMode;
import io.basaltmq.fuzz.Target;
import io.basaltmq.namesrv.protocol.TopicRoute;
import io.basaltmq.remoting.protocol.WireJson;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * JSON bodies, whose first byte chooses the type. What is read is a refusal, or a value that reads
 * back the same once written in RocketMQ's dialect.
 */
public final class BodyTarget implements Target {
  private record Offsets(Map<MessageQueue, Long> offsetTable, Map<Integer, String> names) {}

  private static final List<Function<byte[], ?>> READERS =
      List.of(
          json -> WireJson.read(json, Heartbeat.class),
          json -> WireJson.read(json, Offsets.class),
          json -> WireJson.read(json, TopicRoute.class),
          json -> WireJson.read(json, RequestMode.class),
          json -> WireJson.read(json, PolicyForm.class),
          GroupConfig::read);

  @Override
  public List<byte[]> seeds() {
    return Target.texts(
        "\0{\"clientID\":\"c\",\"producerDataSet\":[{\"groupName\":\"p\"}],\"consumerDataSet\":[{\"groupName\":\"g\",\"messageModel\":1,\"subscriptionDataSet\":[{\"topic\":\"t\",\"subString\":\"a || b\",\"subVersion\":\"5\"}]}],\"heartbeatFingerprint\":9}",
        "\1{\"offsetTable\":{{\"brokerName\":\"b\\\"}\",\"queueId\":1,\"topic\":\"T\"}:5, {\"brokerName\":\"é\",\"queueId\":2,\"topic\":\"T\"}:6},names:{0:\"a\",-1:\"b\"}}",
        "\2{\"brokerDatas\":[{\"brokerAddrs\":{0:\"h:1\"},\"brokerName\":\"b\",\"cluster\":\"c\"}],\"queueDatas\":[{\"brokerName\":\"b\",\"perm\":6,\"readQueueNums\":4,\"topicSysFlag\":0,\"writeQueueNums\":4}]}",
        "\3{\"consumerGroup\":\"g\",\"topic\":\"t\",\"mode\":\"POP\",\"popShareQueueNum\":1}",
        "\4{\"subject\":\"User:u\",\"policies\":[{\"entries\":[{\"resource\":\"Topic:t*\",\"actions\":[\"Pub\"],\"sourceIps\":[\"192.0.2.0/24\"],\"decision\":\"Allow\"}]}]}",
        "\5{\"groupName\":\"g\",\"retryMaxTimes\":3,\"groupRetryPolicy\":{\"customizedRetryPolicy\":{\"next\":[1,2]}},\"attributes\":{}}");
  }

  @Override
  public boolean check(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    Function<byte[], ?> reader = READERS.get(Math.floorMod(input[0], READERS.size()));
    Object value;
    try {
      value = reader.apply(Arrays.copyOfRange(input, 1, input.length));
    } catch (Refusal declared) {
      return false;
    }
    same(reader.apply(WireJson.write(value)), value, "written and read again");
    try {
      use(value);
      return true;
    } catch (Refusal declared) {
      return false;
    }
  }

  /** The next step of its handler, which trusts what the type promises. */
  private static void use(Object value) {
    if (value instanceof Heartbeat beat) {
      for (Heartbeat.ConsumerData consumer : beat.consumerDataSet()) {
        for (Heartbeat.SubscriptionData data : consumer.subscriptionDataSet()) {
          same(new Subscription(data).describe().topic(), data.topic(), "the topic");
          var unused = data.filter();
        }
      }
    } else if (value instanceof PolicyForm form) {
      var unused = form.toPolicy();
    }
  }
}
