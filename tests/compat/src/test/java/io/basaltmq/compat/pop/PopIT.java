package io.basaltmq.compat.pop;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static io.basaltmq.compat.support.Popper.LONG_MILLIS;
import static io.basaltmq.compat.support.Popper.bodies;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Popper.Popped;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Wire;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PopIT {
  @RegisterExtension final Rig rig = new Rig();

  private BrokerApi broker;
  private MessageQueue queue;
  private Popper popper;

  @BeforeEach
  void createTopic() {
    broker = rig.broker();
    queue = broker.createQueue();
    popper = new Popper(broker, queue.getTopic());
  }

  @Test
  void everyQueueIsPoppedOnceAndTheOffsetsFollowTheAcknowledgements() {
    String topic = broker.createTopic(3);
    List<String> sent = new ArrayList<>();
    for (int id = 0; id < 3; id++) {
      sent.addAll(numbered("q" + id, 20));
      broker.sendAll(Rig.queue(topic, id), numbered("q" + id, 20));
    }
    popper = new Popper(broker, topic);

    Frame first = broker.call(popper.request(LONG_MILLIS));
    List<Popped> all = new ArrayList<>(popper.read(first));
    assertThat(all).hasSize(32);
    assertThat(first.number("restNum")).isEqualTo(28);
    all.addAll(popper.await(28, popper.request(LONG_MILLIS)));

    assertThat(bodies(all)).containsExactlyInAnyOrderElementsOf(sent);
    assertThat(popper.pop(LONG_MILLIS)).isEmpty();
    all.forEach(popper::ack);
    eventually(
        () -> assertThat(broker.committed(popper.group(), Rig.queue(topic, 2))).hasValue(20));
  }

  @Test
  void whatIsNotAcknowledgedReturnsAfterItsInvisibleTime() {
    broker.sendAll(queue, List.of("acknowledged", "forgotten", "put off", "given back"));
    long before = System.currentTimeMillis();
    List<Popped> popped = popper.pop(4000);
    popper.ack(popped.get(0));
    Popped putOff = popper.hide(popped.get(2), LONG_MILLIS);
    popper.hide(popped.get(3), 1000);

    List<Popped> again = popper.await(2, popper.request(LONG_MILLIS));

    assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(before + 3000);
    assertThat(bodies(again)).containsExactlyInAnyOrder("forgotten", "given back");
    assertThat(again).allMatch(each -> each.message().getReconsumeTimes() == 1);
    popper.hide(putOff, 1000);
    assertThat(bodies(popper.await(1, popper.request(LONG_MILLIS)))).containsExactly("put off");
  }

  @Test
  void aStaleHandleDoesNotAcknowledgeALaterDelivery() {
    broker.send(queue, "m");
    Popped first = popper.pop(1000).get(0);
    popper.await(1, popper.request(2000));

    popper.ack(first);

    assertThat(popper.await(1, popper.request(LONG_MILLIS)).get(0).message().getReconsumeTimes())
        .isEqualTo(2);
  }

  @Test
  @Differs("Stock takes any handle, and delivers the message once more.")
  void aStaleHandleCannotChangeTheInvisibleTime() {
    broker.send(queue, "m");
    Popped first = popper.pop(LONG_MILLIS).get(0);
    popper.hide(first, LONG_MILLIS);

    broker
        .call(
            popper.about(RequestCode.CHANGE_MESSAGE_INVISIBLETIME, first).with("invisibleTime", 0))
        .expect(ResponseCode.NO_MESSAGE);

    assertThat(popper.pop(LONG_MILLIS)).isEmpty();
  }

  @Test
  void longPollsAreEachWokenByAMessageThatMatches() {
    Request poll =
        popper
            .request(LONG_MILLIS)
            .with("maxMsgNums", 1)
            .with("exp", "wanted")
            .with("expType", "TAG");
    assertThat(popper.pop(poll)).isEmpty();
    Wire wire = rig.connect();
    List<Integer> polls =
        IntStream.range(0, 3).mapToObj(i -> wire.send(poll.with("pollTime", 20_000))).toList();
    eventually(
        () ->
            assertThat(broker.call(poll.code(RequestCode.POLLING_INFO)).ok().number("pollingNum"))
                .isEqualTo(3));

    broker.send(queue, "other", Map.of("TAGS", "other"));
    numbered("m", 3).forEach(body -> broker.send(queue, body, Map.of("TAGS", "wanted")));

    assertThat(polls.stream().flatMap(opaque -> bodies(popper.read(wire.replyTo(opaque))).stream()))
        .containsExactlyInAnyOrderElementsOf(numbered("m", 3));
  }

  @Test
  void aFilterBySqlPassesOverTheRest() {
    IntStream.range(0, 6)
        .forEach(size -> broker.send(queue, "m" + size, Map.of("size", "" + size)));
    Request filtered = popper.request(LONG_MILLIS).with("expType", "SQL92");

    assertThat(bodies(popper.pop(filtered.with("exp", "size > 3")))).containsExactly("m4", "m5");

    assertThat(popper.pop(LONG_MILLIS)).isEmpty();
    broker.call(filtered.with("exp", "size >")).expect(ResponseCode.SUBSCRIPTION_PARSE_FAILED);
  }

  @Test
  void anOrderedQueueWaitsForItsUnacknowledgedMessages() {
    broker.sendAll(queue, numbered("m", 5));
    Request ordered = popper.request(LONG_MILLIS).with("order", true).with("maxMsgNums", 2);
    assertThat(bodies(popper.pop(ordered.with("attemptId", "a")))).containsExactly("m-0", "m-1");
    assertThat(popper.pop(ordered.with("attemptId", "b"))).isEmpty();
    List<Popped> repeated = popper.pop(ordered.with("attemptId", "a"));
    assertThat(bodies(repeated)).containsExactly("m-0", "m-1");

    popper.ack(repeated.get(0));
    assertThat(popper.pop(ordered.with("attemptId", "c"))).isEmpty();
    popper.hide(repeated.get(1), 500);
    List<Popped> again = popper.await(1, ordered.with("maxMsgNums", 1));
    assertThat(bodies(again)).containsExactly("m-1");

    Wire waiting = rig.connect();
    int poll =
        waiting.send(ordered.with("pollTime", 20_000).with("attemptId", "d").with("maxMsgNums", 2));
    popper.ack(again.get(0));
    assertThat(bodies(popper.read(waiting.replyTo(poll)))).containsExactly("m-2", "m-3");
  }

  @Test
  @Differs("Stock's broker retries without end, and leaves dead letters to the proxy.")
  void aMessageThatHasUsedUpItsRetriesBecomesADeadLetter() {
    broker
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"%s\",\"retryMaxTimes\":2}".formatted(popper.group())))
        .ok();
    broker.sendAll(queue, List.of("poison", "next"));
    Request ordered = popper.request(100).with("order", true).with("maxMsgNums", 1);

    assertThat(bodies(popper.await(4, ordered)))
        .containsExactly("poison", "poison", "poison", "next");

    assertThat(Messages.bodies(broker.read(Rig.queue("%DLQ%" + popper.group(), 0), 1)))
        .containsExactly("poison");
  }

  @Test
  void aBatchAcknowledgesTheMessagesOfItsBits() {
    broker.sendAll(queue, numbered("m", 4));
    String[] handle = popper.pop(3000).get(0).handle().split(" ", -1);

    broker
        .call(
            Request.of(RequestCode.BATCH_ACK_MESSAGE)
                .body(
                    """
        {"brokerName":"%s","acks":[{"c":"%s","t":"%s","r":"0","so":0,"q":0,"rq":%s,"pt":%s,"it":3000,"b":"%s"}]}"""
                        .formatted(
                            Rig.BROKER,
                            popper.group(),
                            popper.topic(),
                            handle[3],
                            handle[1],
                            Base64.getEncoder().encodeToString(new byte[] {0b1011}))))
        .ok();

    assertThat(bodies(popper.await(1, popper.request(LONG_MILLIS)))).containsExactly("m-2");
    assertThat(popper.pop(LONG_MILLIS)).isEmpty();
  }

  @Test
  void aResetTakesEffectAtTheNextPop() {
    broker.sendAll(queue, numbered("m", 4));
    popper.pop(LONG_MILLIS).forEach(popper::ack);
    eventually(() -> assertThat(broker.committed(popper.group(), queue)).hasValue(4));

    broker
        .call(
            Request.of(RequestCode.INVOKE_BROKER_TO_RESET_OFFSET)
                .with("topic", popper.topic())
                .with("group", popper.group())
                .with("queueId", 0)
                .with("offset", 2)
                .with("timestamp", 0)
                .with("isForce", true))
        .ok();

    assertThat(bodies(popper.pop(LONG_MILLIS))).containsExactly("m-2", "m-3");
  }

  @Test
  void peekingAndNotificationsTakeNothing() {
    assertThat(popper.pop(LONG_MILLIS)).isEmpty();
    Request notification = popper.request(0).code(RequestCode.NOTIFICATION);
    assertThat(broker.call(notification).ok().field("hasMsg")).isEqualTo("false");
    Wire waiting = rig.connect();
    int poll =
        waiting.send(
            notification.with("pollTime", 20_000).with("bornTime", System.currentTimeMillis()));

    broker.send(queue, "m");

    assertThat(waiting.replyTo(poll).ok().field("hasMsg")).isEqualTo("true");
    assertThat(
            Messages.bodies(
                broker.call(popper.request(0).code(RequestCode.PEEK_MESSAGE)).ok().messages()))
        .containsExactly("m");
    assertThat(bodies(popper.pop(LONG_MILLIS))).containsExactly("m");
  }

  @Test
  @Differs("Stock's broker makes no dead letters.")
  void aBurstOfSpentMessagesBecomesOneDeadLetterEach() {
    broker
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"%s\",\"retryMaxTimes\":0}".formatted(popper.group())))
        .ok();
    broker.call(Requests.sendBatch(queue, numbered("m", 500))).ok();
    popper.await(500, popper.request(1500));

    rig.connect().send(popper.request(LONG_MILLIS).with("pollTime", 25_000));

    eventually(() -> assertThat(broker.committed(popper.group(), queue)).hasValue(500));
    assertThat(Messages.bodies(broker.read(Rig.queue("%DLQ%" + popper.group(), 0))))
        .containsExactlyInAnyOrderElementsOf(numbered("m", 500));
  }

  @Test
  void aNotificationDoesNotSayWhereAGroupBegins() {
    broker.send(queue, "m");

    assertThat(broker.call(popper.request(0).code(RequestCode.NOTIFICATION)).ok().field("hasMsg"))
        .isEqualTo("true");

    broker
        .call(Requests.committed(popper.group(), queue).with("setZeroIfNotFound", false))
        .expect(ResponseCode.QUERY_NOT_FOUND);
  }

  @Test
  void impossibleRequestsAreRefused() {
    broker
        .call(popper.request(1000).with("topic", "NoSuchTopic"))
        .expect(ResponseCode.TOPIC_NOT_EXIST);
    broker.call(popper.request(1000).with("queueId", 1)).expect(ResponseCode.INVALID_PARAMETER);
    broker.call(popper.request(1000).with("maxMsgNums", 33)).expect(ResponseCode.INVALID_PARAMETER);
    broker.send(queue, "m");
    Request ack = popper.about(RequestCode.ACK_MESSAGE, popper.pop(LONG_MILLIS).get(0));
    broker.call(ack.with("offset", 9)).expect(ResponseCode.NO_MESSAGE);
    assertThat(broker.call(ack.with("offset", 0).with("extraInfo", "junk")).code()).isNotZero();
  }

  @Test
  void thePushConsumerPopsWhenTheBrokerSaysSo() throws Exception {
    String topic = rig.topic(2);
    String group = Names.unique("group");
    broker
        .call(
            Request.of(RequestCode.SET_MESSAGE_REQUEST_MODE)
                .body(
                    "{\"topic\":\"%s\",\"consumerGroup\":\"%s\",\"mode\":\"POP\"}"
                        .formatted(topic, group)))
        .ok();
    for (int id = 0; id < 2; id++) {
      broker.sendAll(Rig.queue(topic, id), numbered("q" + id, 10));
    }
    var inbox = new Inbox();

    rig.clients()
        .pushConsumer(
            group,
            consumer -> {
              consumer.setClientRebalance(false);
              inbox.subscribe(consumer, topic, "*");
            });

    inbox.awaitExactly(
        Stream.concat(numbered("q0", 10).stream(), numbered("q1", 10).stream()).toList());
    assertThat(inbox.messages()).allMatch(message -> message.getProperty("POP_CK") != null);
    eventually(() -> assertThat(broker.committed(group, Rig.queue(topic, 1))).hasValue(10));
  }
}
