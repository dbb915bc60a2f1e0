package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Timers.DELAY_MS;
import static io.basaltmq.compat.support.Timers.DELAY_SEC;
import static io.basaltmq.compat.support.Timers.DELIVER_MS;
import static io.basaltmq.compat.support.Timers.LEVEL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TimerIT {
  private static final int HOUR_MILLIS = 3_600_000;

  @RegisterExtension final Rig rig = Rig.hurried();

  private MessageQueue queue;
  private DefaultMQProducer producer;

  @BeforeEach
  void connect() throws Exception {
    queue = Rig.queue(rig.topic(2), 1);
    producer = rig.clients().producer();
  }

  @Test
  void eachWayOfAskingDelaysTheMessage() throws Exception {
    var inbox = new Inbox();
    rig.clients().pushConsumer(Names.unique("group"), queue.getTopic(), "*", inbox);
    long start = System.currentTimeMillis();

    send("at", Map.of(DELIVER_MS, start + 2_000));
    send("millis", Map.of(DELAY_MS, 2_000));
    send("seconds", Map.of(DELAY_SEC, 2));
    send("level", Map.of(LEVEL, Hurried.LAST_LEVEL_OF_2_S));
    send("past the last level", Map.of(LEVEL, 99));

    inbox.awaitExactly(List.of("at", "millis", "seconds", "level", "past the last level"));
    assertThat(inbox.messages())
        .extracting(MessageExt::getStoreTimestamp)
        .allMatch(stored -> stored >= start + 2_000 - Hurried.EARLY_MILLIS);
  }

  @Test
  void aLevelWinsThenSecondsThenMillisThenATime() throws Exception {
    long inAnHour = System.currentTimeMillis() + HOUR_MILLIS;

    send("waits", Map.of(LEVEL, Hurried.LEVEL_OF_1_H, DELAY_MS, 1));
    send("waits", Map.of(DELAY_SEC, 3_600, DELAY_MS, 1));
    send("waits", Map.of(DELAY_MS, HOUR_MILLIS, DELIVER_MS, 1));
    send("level", Map.of(LEVEL, Hurried.LEVEL_OF_1_S, DELAY_SEC, 3_600));
    send("seconds", Map.of(DELAY_SEC, 1, DELAY_MS, HOUR_MILLIS));
    send("millis", Map.of(DELAY_MS, 1_000, DELIVER_MS, inAnHour));

    assertThat(bodies(rig.broker().read(queue, 3)))
        .containsExactlyInAnyOrder("level", "seconds", "millis");
  }

  @Test
  void aTimeThatHasPassedIsNoDelay() throws Exception {
    send("past", Map.of(DELIVER_MS, System.currentTimeMillis() - HOUR_MILLIS));
    send("level 0", Map.of(LEVEL, 0));
    send("plain", Map.of());

    assertThat(bodies(rig.broker().read(queue, 3))).containsExactly("past", "level 0", "plain");
  }

  @Test
  void aDelayThatIsTooLongOrNoNumberIsRefused() throws Exception {
    long tooLate = System.currentTimeMillis() + (Hurried.DELAY_MAX_SECONDS + 3_600) * 1_000L;
    List<Map<String, ?>> illegal =
        List.of(
            Map.of(DELAY_SEC, Hurried.DELAY_MAX_SECONDS + 60),
            Map.of(DELIVER_MS, tooLate),
            Map.of(DELAY_SEC, "1.5"),
            Map.of(DELAY_MS, "soon"),
            Map.of(DELIVER_MS, "noon"));

    for (Map<String, ?> delay : illegal) {
      assertThatExceptionOfType(MQBrokerException.class)
          .as("%s", delay)
          .isThrownBy(() -> send("illegal", delay))
          .extracting(MQBrokerException::getResponseCode)
          .isEqualTo(ResponseCode.MESSAGE_ILLEGAL);
    }

    send("the longest", Map.of(DELAY_SEC, Hurried.DELAY_MAX_SECONDS));
    assertThat(rig.broker().send(queue, "plain")).isZero();
  }

  @Test
  void aTimerKeepsWhatItWasSentWithAndTellsItsTimes() throws Exception {
    long dueAt = System.currentTimeMillis() + 2_000;

    MessageExt delivered = sendAndReceiveIntact(Map.of(DELIVER_MS, dueAt));

    assertThat(delivered.getProperties())
        .containsEntry(DELIVER_MS, Long.toString(dueAt))
        .containsKeys("TIMER_ENQUEUE_MS", "TIMER_DEQUEUE_MS");
    assertThat(Long.parseLong(delivered.getProperty("TIMER_OUT_MS")))
        .isBetween(dueAt - Hurried.EARLY_MILLIS, dueAt);
  }

  @Test
  void aLevelKeepsWhatItWasSentWithAndTellsItsLevel() throws Exception {
    MessageExt delivered = sendAndReceiveIntact(Map.of(LEVEL, Hurried.LEVEL_OF_1_S));

    assertThat(delivered.getDelayTimeLevel()).isEqualTo(Hurried.LEVEL_OF_1_S);
    assertThat(delivered.getProperties()).doesNotContainKey("TIMER_OUT_MS");
  }

  @Test
  void messagesOfOneLevelKeepTheirOrder() throws Exception {
    List<String> sent = numbered("m", 100);
    for (String body : sent) {
      send(body, Map.of(LEVEL, Hurried.LEVEL_OF_1_S));
    }

    assertThat(bodies(rig.broker().read(queue, sent.size()))).isEqualTo(sent);
  }

  @Test
  void aReceivedTimerThatIsSentAgainIsNotDelayedAgain() throws Exception {
    send("timer", Map.of(DELAY_MS, 1_000));
    MessageExt received = rig.broker().read(queue, 1).get(0);

    producer.send(message(queue.getTopic(), "again", received.getProperties()), queue);
    send("plain", Map.of());

    assertThat(bodies(rig.broker().read(queue, 3))).containsExactly("timer", "again", "plain");
  }

  @Test
  void aReceivedTimerThatIsGivenALevelIsDelayedAgain() throws Exception {
    send("timer", Map.of(DELAY_MS, 500));
    Message again =
        message(queue.getTopic(), "again", rig.broker().read(queue, 1).get(0).getProperties());
    again.setDelayTimeLevel(Hurried.LEVEL_OF_1_S);
    long start = System.currentTimeMillis();

    producer.send(again, queue);

    MessageExt second = rig.broker().read(queue, 2).get(1);
    assertThat(body(second)).isEqualTo("again");
    assertThat(second.getStoreTimestamp()).isGreaterThanOrEqualTo(start + 1_000);
  }

  private void send(String body, Map<String, ?> properties) throws Exception {
    producer.send(message(queue.getTopic(), body, properties), queue);
  }

  private MessageExt sendAndReceiveIntact(Map<String, ?> delay) throws Exception {
    // Long enough for the client to compress it.
    String text = "compressible ".repeat(1_000);
    Message sent = message(queue.getTopic(), text, delay);
    sent.setFlag(42);
    sent.setTags("red");
    sent.setKeys("order-1 order-2");
    sent.putUserProperty("colour", "grün");
    var inbox = new Inbox();

    String id = producer.send(sent, queue).getMsgId();

    rig.clients().pushConsumer(Names.unique("group"), queue.getTopic(), "red", inbox);
    inbox.awaitExactly(List.of(text));
    MessageExt delivered = rig.broker().read(queue).get(0);
    assertThat(delivered.getMsgId()).isEqualTo(id);
    assertThat(delivered.getTopic()).isEqualTo(queue.getTopic());
    assertThat(delivered.getFlag()).isEqualTo(42);
    assertThat(delivered.getKeys()).isEqualTo("order-1 order-2");
    assertThat(delivered.getProperties())
        .containsEntry("colour", "grün")
        .containsEntry("REAL_TOPIC", queue.getTopic())
        .containsEntry("REAL_QID", "1");
    return delivered;
  }
}
