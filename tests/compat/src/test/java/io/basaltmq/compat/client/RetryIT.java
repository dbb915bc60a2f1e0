package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RetryIT {
  private static final int BROKERS_CHOICE = 0;
  private static final int GIVE_UP = -1;

  private record Attempt(String topic, String body, String id, int retries, long at) {}

  @RegisterExtension final Rig rig = Rig.hurried();

  private final String group = Names.unique("group");
  private final MessageQueue retries = Rig.queue("%RETRY%" + group, 0);
  private final MessageQueue deadLetters = Rig.queue("%DLQ%" + group, 0);
  private final List<Attempt> attempts = new CopyOnWriteArrayList<>();
  private MessageQueue queue;
  private String id;

  @BeforeEach
  void sendOne() throws Exception {
    queue = rig.queue();
    // A client finds a retry topic that its own heartbeat made only at a later rebalance.
    rig.broker().call(Requests.createTopic(retries.getTopic(), 1)).ok();
    rig.nameServer().awaitRoute(retries.getTopic());
    Message message = message(queue.getTopic(), "poison");
    message.setTags("red");
    message.putUserProperty("colour", "green");
    id = rig.clients().producer().send(message).getMsgId();
  }

  @Test
  void aFailedMessageComesBackLaterEachTimeAndThenIsADeadLetter() throws Exception {
    failConcurrently(2, BROKERS_CHOICE);

    assertThat(awaitDeadLetter().getReconsumeTimes()).isEqualTo(3);
    assertThat(attempts).extracting(Attempt::retries).containsExactly(0, 1, 2);
    assertThat(attempts).extracting(Attempt::topic).containsOnly(queue.getTopic());
    assertThat(attempts).extracting(Attempt::id).containsOnly(id);
    assertThat(waitBefore(1)).isGreaterThanOrEqualTo(1_000);
    assertThat(waitBefore(2)).isGreaterThanOrEqualTo(2_000);
    assertThat(bodies(rig.broker().read(retries))).containsExactly("poison", "poison");
    eventually(() -> assertThat(rig.broker().committed(group, queue)).hasValue(1));
  }

  @Test
  void aConsumerMayNameTheLevel() throws Exception {
    failConcurrently(1, Hurried.LAST_LEVEL_OF_2_S);

    awaitDeadLetter();
    assertThat(attempts).hasSize(2);
    assertThat(waitBefore(1)).isGreaterThanOrEqualTo(2_000);
  }

  @Test
  void aConsumerMayGiveUpAtOnce() throws Exception {
    failConcurrently(16, GIVE_UP);

    awaitDeadLetter();
    assertThat(attempts).hasSize(1);
    assertThat(rig.broker().maxOffset(retries)).isZero();
  }

  @Test
  void anOrderedConsumerRetriesInPlaceAndGoesOnAfterTheDeadLetter() throws Exception {
    rig.broker().send(queue, "next");
    MessageListenerOrderly listener =
        (messages, context) -> {
          note(messages.get(0));
          return body(messages.get(0)).equals("poison")
              ? ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT
              : ConsumeOrderlyStatus.SUCCESS;
        };

    rig.clients()
        .pushConsumer(
            group,
            consumer -> {
              consumer.setMaxReconsumeTimes(2);
              consumer.setSuspendCurrentQueueTimeMillis(10);
              consumer.subscribe(queue.getTopic(), "*");
              consumer.registerMessageListener(listener);
            });

    awaitDeadLetter();
    eventually(
        () ->
            assertThat(attempts)
                .extracting(Attempt::body)
                .containsExactly("poison", "poison", "poison", "next"));
    assertThat(rig.broker().maxOffset(retries)).isZero();
  }

  private void failConcurrently(int retriesMax, int level) throws Exception {
    MessageListenerConcurrently listener =
        (messages, context) -> {
          note(messages.get(0));
          context.setDelayLevelWhenNextConsume(level);
          return ConsumeConcurrentlyStatus.RECONSUME_LATER;
        };
    rig.clients()
        .pushConsumer(
            group,
            consumer -> {
              consumer.setMaxReconsumeTimes(retriesMax);
              consumer.subscribe(queue.getTopic(), "red");
              consumer.registerMessageListener(listener);
            });
  }

  private void note(MessageExt message) {
    attempts.add(
        new Attempt(
            message.getTopic(),
            body(message),
            message.getMsgId(),
            message.getReconsumeTimes(),
            System.currentTimeMillis()));
  }

  private long waitBefore(int attempt) {
    return attempts.get(attempt).at() - attempts.get(attempt - 1).at();
  }

  private MessageExt awaitDeadLetter() {
    rig.nameServer().awaitRoute(deadLetters.getTopic());
    List<MessageExt> dead = rig.broker().read(deadLetters, 1);
    assertThat(bodies(dead)).containsExactly("poison");
    assertThat(dead.get(0).getProperties())
        .containsEntry("RETRY_TOPIC", queue.getTopic())
        .containsEntry("TAGS", "red")
        .containsEntry("colour", "green")
        .containsKey("ORIGIN_MESSAGE_ID");
    return dead.get(0);
  }
}
