package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Messages.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@SuppressWarnings("deprecation") // The producer's lookups, which need no admin client.
class LookupIT {
  @RegisterExtension final Rig rig = new Rig();

  private MessageQueue queue;
  private String topic;
  private DefaultMQProducer producer;

  @BeforeEach
  void start() throws Exception {
    queue = rig.queue();
    topic = queue.getTopic();
    producer = rig.clients().producer();
  }

  @Test
  void byOffsetMessageId() throws Exception {
    producer.send(message(topic, "other"));
    SendResult sent = producer.send(message(topic, "wanted"));

    assertThat(body(producer.viewMessage(topic, sent.getOffsetMsgId()))).isEqualTo("wanted");
  }

  @Test
  void byTheIdThatTheClientMade() throws Exception {
    SendResult sent = producer.send(message(topic, "wanted"));
    producer.send(message(topic, "other"));
    rig.broker().awaitEnd(queue, 2);

    MessageExt found =
        producer.getDefaultMQProducerImpl().queryMessageByUniqKey(topic, sent.getMsgId());

    assertThat(body(found)).isEqualTo("wanted");
  }

  @Test
  void byAnyOfAMessagesKeysWithinItsTopic() throws Exception {
    rig.broker().send(rig.queue(), "elsewhere", Map.of("KEYS", "order-1"));
    rig.broker().send(queue, "both", Map.of("KEYS", "order-1 user-7"));
    rig.broker().send(queue, "order", Map.of("KEYS", "order-1"));
    rig.broker().send(queue, "longer", Map.of("KEYS", "order-11"));

    assertThat(find("order-1", 32, 0, Long.MAX_VALUE)).containsExactlyInAnyOrder("both", "order");
    assertThat(find("user-7", 32, 0, Long.MAX_VALUE)).containsExactly("both");
    assertThat(find("order-1", 1, 0, Long.MAX_VALUE)).containsExactly("order");
  }

  @Test
  void anAbsentKeyOrAnotherTimeFindsNothing() {
    rig.broker().send(queue, "present", Map.of("KEYS", "present"));
    rig.broker().send(queue, "later");
    long inAnHour = System.currentTimeMillis() + 3_600_000;

    assertThatThrownBy(() -> find("absent", 32, 0, Long.MAX_VALUE))
        .hasMessageContaining("no message");
    assertThatThrownBy(() -> find("present", 32, inAnHour, Long.MAX_VALUE))
        .hasMessageContaining("no message");
    assertThatThrownBy(() -> find("present", 32, 0, 1_000)).hasMessageContaining("no message");
  }

  @Test
  void anOffsetByTimeIsTheFirstMessageStoredThenOrLater() throws Exception {
    for (String body : numbered("m", 5)) {
      rig.broker().send(queue, body);
      Patience.untilAfter(System.currentTimeMillis() + 1);
    }
    List<Long> times =
        rig.broker().read(queue).stream().map(MessageExt::getStoreTimestamp).toList();

    for (int offset = 0; offset < 5; offset++) {
      assertThat(producer.searchOffset(queue, times.get(offset) - 1)).isEqualTo(offset);
      assertThat(producer.searchOffset(queue, times.get(offset))).isEqualTo(offset);
    }
    assertThat(producer.searchOffset(queue, 0)).isZero();
    assertThat(producer.searchOffset(queue, times.get(4) + 1)).isEqualTo(5);
    assertThat(producer.earliestMsgStoreTime(queue)).isEqualTo(times.get(0));
  }

  private List<String> find(String key, int limit, long from, long until) throws Exception {
    return bodies(producer.queryMessage(topic, key, limit, from, until).getMessageList());
  }
}
