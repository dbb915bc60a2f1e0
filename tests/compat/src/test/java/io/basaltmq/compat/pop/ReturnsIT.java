package io.basaltmq.compat.pop;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static io.basaltmq.compat.support.Popper.LONG_MILLIS;
import static io.basaltmq.compat.support.Popper.bodies;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Popper.Popped;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.Base64;
import java.util.List;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What comes back to a group that pops, and how that is counted. */
class ReturnsIT {
  /** The code behind {@code basalt groups GROUP} and the console. */
  private static final int SHOW_GROUP = 20024;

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
  @Differs("Stock's broker makes no dead letters.")
  void aGroupWithoutRetryQueuesStillGetsItsDeadLetters() {
    putGroup("\"retryMaxTimes\":0,\"retryQueueNums\":0");
    broker.sendAll(queue, List.of("poison", "next"));

    assertThat(bodies(popper.await(2, ordered(100).with("maxMsgNums", 1))))
        .containsExactly("poison", "next");

    assertThat(Messages.bodies(broker.read(deadLetters()))).containsExactly("poison");
  }

  /** The request with which the proxy gives up a message for an SDK. */
  @Test
  @Differs("Stock answers success, and drops the message.")
  void aGroupWithoutRetryQueuesCanGiveUpAMessage() {
    putGroup("\"retryQueueNums\":0");
    broker.send(queue, "poison");

    broker
        .call(
            Request.of(RequestCode.CONSUMER_SEND_MSG_BACK)
                .with("group", popper.group())
                .with("offset", broker.read(queue).get(0).getCommitLogOffset())
                .with("delayLevel", -1))
        .ok();

    assertThat(Messages.bodies(broker.read(deadLetters()))).containsExactly("poison");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0})
  void whatIsInFlightReturnsFromQueuesThatAreNoLongerRead(int queueId) {
    popper = new Popper(broker, broker.createTopic(4));
    for (int id = 0; id < 4; id++) {
      broker.sendAll(Rig.queue(popper.topic(), id), numbered("q" + id, 5));
    }
    List<String> inFlight = bodies(popper.await(20, popper.request(2000)));
    broker.send(Rig.queue(popper.topic(), 3), "never popped");
    broker.call(Requests.createTopic(popper.topic(), 1)).ok();

    List<Popped> again = popper.await(20, popper.request(LONG_MILLIS).with("queueId", queueId));

    assertThat(bodies(again)).containsExactlyInAnyOrderElementsOf(inFlight);
    again.forEach(popper::ack);
    assertThat(popper.pop(LONG_MILLIS)).isEmpty();
  }

  @Test
  void anOrderedMessageReturnsWithThoseThatWereAcknowledgedAfterIt() {
    broker.sendAll(queue, numbered("m", 4));
    List<Popped> first = popper.pop(ordered(LONG_MILLIS));
    List.of(0, 2, 3).forEach(index -> popper.ack(first.get(index)));
    popper.hide(first.get(1), 100);

    List<Popped> again = popper.await(3, ordered(LONG_MILLIS));

    assertThat(bodies(again)).containsExactly("m-1", "m-2", "m-3");
    List.of(2, 1, 0).forEach(index -> popper.ack(again.get(index)));
    eventually(() -> assertThat(broker.committed(popper.group(), queue)).hasValue(4));
    assertThat(popper.pop(ordered(LONG_MILLIS))).isEmpty();
  }

  @Test
  void thoseFollowItEvenIfItReturnsAlone() {
    broker.sendAll(queue, numbered("m", 3));
    List<Popped> first = popper.pop(ordered(LONG_MILLIS));
    popper.ack(first.get(1));
    popper.hide(first.get(2), 100);
    popper.hide(first.get(0), 100);

    Popped alone = popper.await(1, ordered(LONG_MILLIS).with("maxMsgNums", 1)).get(0);
    popper.ack(first.get(2));
    popper.ack(alone);

    assertThat(alone.body()).isEqualTo("m-0");
    assertThat(bodies(popper.pop(ordered(LONG_MILLIS)))).containsExactly("m-1", "m-2");
  }

  @Test
  void aBatchOfOrderedAcknowledgementsKeepsTheOrderToo() {
    broker.sendAll(queue, numbered("m", 3));
    Popped head = popper.pop(ordered(LONG_MILLIS)).get(0);
    String[] handle = head.handle().split(" ", -1);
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
                            Base64.getEncoder().encodeToString(new byte[] {0b110}))))
        .ok();
    popper.hide(head, 100);

    assertThat(bodies(popper.await(3, ordered(LONG_MILLIS)))).isEqualTo(numbered("m", 3));
  }

  @Test
  @Differs("Stock's broker makes no dead letters.")
  void whatWasAcknowledgedBehindADeadLetterIsDone() {
    putGroup("\"retryMaxTimes\":0");
    broker.sendAll(queue, List.of("poison", "fine"));
    List<Popped> first = popper.pop(ordered(LONG_MILLIS));
    popper.ack(first.get(1));
    broker.send(queue, "next");
    popper.hide(first.get(0), 100);

    assertThat(bodies(popper.await(1, ordered(LONG_MILLIS)))).containsExactly("next");
    assertThat(Messages.bodies(broker.read(deadLetters()))).containsExactly("poison");
  }

  @Test
  void aPeekGivesBothIndexedAndNewerMessages() {
    for (int round = 1; round <= 5; round++) {
      // Answered once the index is current.
      broker.call(Request.of(RequestCode.CLEAN_EXPIRED_CONSUMEQUEUE)).ok();
      broker.send(queue, "m");
      putGroup("\"retryMaxTimes\":16");

      assertThat(broker.call(popper.request(0).code(RequestCode.PEEK_MESSAGE)).ok().messages())
          .hasSize(round);
    }
  }

  @Test
  @OursOnly("basalt groups")
  void onlyWhatIsNotAcknowledgedCountsInEveryFigure() {
    broker.sendAll(queue, numbered("m", 24));
    popper.pop(LONG_MILLIS).stream()
        .filter(each -> !each.body().equals("m-3"))
        .forEach(popper::ack);
    eventually(() -> assertLag(1));
    assertThat(
            broker
                .call(
                    Request.of(RequestCode.GET_CONSUME_STATS).with("consumerGroup", popper.group()))
                .ok()
                .text())
        .contains("\"brokerOffset\":24", "\"consumerOffset\":23", "\"pullOffset\":24");

    broker.send(queue, "out of reach");
    broker.call(Requests.createTopic(popper.topic(), 1).with("readQueueNums", 0)).ok();

    assertLag(1);
  }

  private void assertLag(long messages) {
    JSONObject shown =
        broker.call(Request.of(SHOW_GROUP).with("group", popper.group())).ok().json();
    assertThat(shown.getJSONObject("group").getLong("lag")).isEqualTo(messages);
    JSONObject row = shown.getJSONArray("queues").getJSONObject(0);
    assertThat(row.getLong("lag")).isEqualTo(messages);
    assertThat(row.getLong("inFlight")).isEqualTo(messages);
  }

  private Request ordered(long invisibleMillis) {
    return popper.request(invisibleMillis).with("order", true);
  }

  private MessageQueue deadLetters() {
    return Rig.queue("%DLQ%" + popper.group(), 0);
  }

  private void putGroup(String settings) {
    broker
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"%s\",%s}".formatted(popper.group(), settings)))
        .ok();
  }
}
