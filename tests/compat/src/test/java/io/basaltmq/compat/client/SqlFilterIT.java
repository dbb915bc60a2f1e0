package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.apache.rocketmq.client.consumer.MessageSelector.bySql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqlFilterIT {
  @RegisterExtension final Rig rig = Rig.hurried();
  private final String group = Names.unique("group");
  private final List<MessageExt> received = new CopyOnWriteArrayList<>();
  private MessageQueue queue;

  @BeforeEach
  void createQueue() {
    queue = rig.queue();
  }

  @Test
  void aPushConsumerGetsWhatMatchesAndMovesPastTheRest() throws Exception {
    send("backlog", Map.of("TAGS", "red", "size", "10", "city", "杭州"));
    send("wrong tag", Map.of("TAGS", "green", "size", "10", "city", "杭州"));
    send("not a number", Map.of("TAGS", "red", "size", "ten", "city", "杭州"));
    send("no properties", Map.of());

    DefaultMQPushConsumer consumer =
        push("TAGS IN ('red', 'blue') AND size BETWEEN 9 AND 11 AND city STARTSWITH '杭'", 0);
    eventually(() -> assertThat(bodies(received)).containsExactly("backlog"));
    send("too large", Map.of("TAGS", "blue", "size", "100", "city", "杭州"));
    send("live", Map.of("TAGS", "blue", "size", "9", "city", "杭"));

    eventually(() -> assertThat(bodies(received)).containsExactly("backlog", "live"));
    consumer.shutdown();
    eventually(() -> assertThat(rig.broker().committed(group, queue)).hasValue(6));
  }

  @Test
  void aLitePullConsumerPollsWhatMatches() throws Exception {
    send("cheap", Map.of("price", "0.5"));
    send("dear", Map.of("price", "20"));
    send("unpriced", Map.of());

    DefaultLitePullConsumer consumer =
        rig.clients()
            .litePullConsumer(
                group, c -> c.subscribe(queue.getTopic(), bySql("price IS NULL OR price > 1.5")));

    eventually(
        () -> {
          received.addAll(consumer.poll(100));
          assertThat(bodies(received)).containsExactly("dear", "unpriced");
        });
  }

  @Test
  void aRetriedMessageComesBackUnderTheFilter() throws Exception {
    // A client finds a retry topic that its own heartbeat made only at a later rebalance.
    rig.broker().call(Requests.createTopic("%RETRY%" + group, 1)).ok();
    rig.nameServer().awaitRoute("%RETRY%" + group);
    send("small", Map.of("size", "1"));
    send("large", Map.of("size", "9"));

    push("size > 5", 1);

    eventually(() -> assertThat(bodies(received)).containsExactly("large", "large"));
    assertThat(received).extracting(MessageExt::getReconsumeTimes).containsExactly(0, 1);
    assertThat(received.get(1).getUserProperty("size")).isEqualTo("9");
  }

  @Test
  void aMalformedExpressionFailsTheConsumersStart() {
    assertThatThrownBy(() -> push("size >", 0))
        .isInstanceOfSatisfying(
            MQClientException.class,
            e -> assertThat(e.getResponseCode()).isEqualTo(ResponseCode.SUBSCRIPTION_PARSE_FAILED));
  }

  @Test
  @Differs("Stock stops reading at LIKE, and the consumer then gets nothing.")
  void anExpressionThatCannotBeEvaluatedFailsTheStartWithItsCause() {
    assertThatThrownBy(() -> push("city LIKE 'H%'", 0))
        .isInstanceOf(MQClientException.class)
        .hasMessageContainingAll("LIKE is not supported", "position 6");
  }

  private void send(String body, Map<String, String> properties) {
    rig.broker().send(queue, body, properties);
  }

  /** Its listener fails each message so many times. */
  private DefaultMQPushConsumer push(String sql, int failures) throws MQClientException {
    MessageListenerConcurrently listener =
        (messages, context) -> {
          received.addAll(messages);
          return messages.get(0).getReconsumeTimes() < failures
              ? ConsumeConcurrentlyStatus.RECONSUME_LATER
              : ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        };
    return rig.clients()
        .pushConsumer(
            group,
            consumer -> {
              consumer.subscribe(queue.getTopic(), bySql(sql));
              consumer.registerMessageListener(listener);
            });
  }
}
