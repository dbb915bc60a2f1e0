package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A sound frame that asks for nonsense gets an error, and its connection stays usable. */
class BadRequestIT {
  @RegisterExtension final Rig rig = new Rig();

  private MessageQueue queue;

  @BeforeEach
  void createQueue() {
    queue = rig.queue();
    rig.broker().send(queue, "before");
    rig.broker().call(Requests.pull(queue, 0)).ok(); // Creates the group that commits name.
  }

  @AfterEach
  void nothingWasStoredAndTheBrokerGoesOn() {
    rig.broker().send(queue, "after");
    assertThat(bodies(rig.broker().read(queue))).containsExactly("before", "after");
  }

  @Test
  void anUnknownCodeIsAnsweredWithThree() {
    rig.broker().call(Request.of(31_999)).expect(3);
    rig.broker().call(Request.of(-1)).expect(3);
    rig.nameServer().call(Request.of(31_999)).expect(3);
  }

  static Stream<Named<Function<MessageQueue, Request>>> refusedByBoth() {
    return Stream.of(
        named("a send without a topic", q -> send(q).without("topic")),
        named("a short send without a topic", q -> Requests.sendV2(q, "bad").without("b")),
        named("a send without a queue", q -> send(q).without("queueId")),
        named("a send to a queue that is no number", q -> send(q).with("queueId", "first")),
        named("a send past the last queue", q -> send(q).with("queueId", 1)),
        named("a body over the limit", q -> send(q).body(new byte[(4 << 20) + 1])),
        named(
            "properties over the limit",
            q -> Requests.send(q, "bad", Map.of("p", "x".repeat(33_000)))),
        named("a batch cut short", BadRequestIT::batchCutShort),
        named("a send to a system topic", q -> send(q).with("topic", "SCHEDULE_TOPIC_XXXX")),
        named("a pull without an offset", q -> Requests.pull(q, 0).without("queueOffset")),
        named("a pull without a group", q -> Requests.pull(q, 0).without("consumerGroup")),
        named("a pull from a negative queue", q -> Requests.pull(q, 0).with("queueId", -1)),
        named("a pull past the last queue", q -> Requests.pull(q, 0).with("queueId", 1)),
        named("a pull from a negative offset", q -> Requests.pull(q, -1)),
        named("a pull from an unknown topic", q -> Requests.pull(q, 0).with("topic", "unknown")),
        named("a commit without an offset", q -> commit(q).without("commitOffset")),
        named("a lookup at a negative offset", q -> Requests.viewMessage(q.getTopic(), -1)),
        named("a lookup past the log", q -> Requests.viewMessage(q.getTopic(), Long.MAX_VALUE)),
        named("a heartbeat without a body", q -> Request.of(RequestCode.HEART_BEAT)),
        named("a heartbeat that is not JSON", q -> Request.of(RequestCode.HEART_BEAT).body("{[")),
        named("a lock without a body", q -> Request.of(RequestCode.LOCK_BATCH_MQ)));
  }

  @ParameterizedTest
  @MethodSource
  void refusedByBoth(Function<MessageQueue, Request> request) {
    expectRefusal(request.apply(queue));
  }

  static Stream<Named<Function<MessageQueue, Request>>> refusedOnlyByUs() {
    return Stream.of(
        named(
            "properties that leave no room for a redelivery's",
            q -> Requests.send(q, "bad", Map.of("p", "x".repeat(32_100)))),
        named("a commit of a negative offset", q -> commit(q).with("commitOffset", -5)),
        named("a commit to a negative queue", q -> commit(q).with("queueId", -1)),
        named(
            "a topic with a negative queue count",
            q -> Requests.createTopic(Names.unique("t"), -1)));
  }

  @ParameterizedTest
  @MethodSource
  @Differs("Stock accepts and stores these.")
  void refusedOnlyByUs(Function<MessageQueue, Request> request) {
    expectRefusal(request.apply(queue));
  }

  static Stream<String> illegalTopicNames() {
    return Stream.of("", "with space", "../escape", "a/b", "dotted.name", "主题", "t".repeat(128));
  }

  @ParameterizedTest(name = "\"{0}\"")
  @MethodSource
  void illegalTopicNames(String name) {
    expectRefusal(send(queue).with("topic", name));
    expectRefusal(Requests.createTopic(name, 1));
    rig.nameServer().route(name).expect(ResponseCode.TOPIC_NOT_EXIST);
  }

  @Test
  @Differs("Stock takes whatever four bytes it finds for a size, and returns that many.")
  void aLookupInTheMiddleOfARecordFindsNothing() {
    MessageExt stored = rig.broker().read(queue).get(0);

    for (int into = 1; into < stored.getStoreSize(); into++) {
      expectRefusal(Requests.viewMessage(queue.getTopic(), stored.getCommitLogOffset() + into));
    }
  }

  @Test
  @Differs("Stock returns the body as if it were a record.")
  void aRecordInsideABodyIsNotFound() {
    byte[] inner = rig.broker().call(Requests.pull(queue, 0)).ok().body();
    MessageQueue other = rig.queue();
    rig.broker().call(send(other).body(inner)).ok();
    long bodyAt = rig.broker().read(other, 1).get(0).getCommitLogOffset() + 88;

    expectRefusal(Requests.viewMessage(queue.getTopic(), bodyAt));
  }

  private void expectRefusal(Request request) {
    Frame reply = rig.broker().call(request);
    assertThat(reply.code()).as("%s in reply to %s", reply, request).isNotZero();
    assertThat(reply.body()).isEmpty();
  }

  private static Request send(MessageQueue queue) {
    return Requests.send(queue, "bad");
  }

  private static Request commit(MessageQueue queue) {
    return Requests.commit("wire-consumer", queue, 0);
  }

  private static Request batchCutShort(MessageQueue queue) {
    Message message = message(queue.getTopic(), "bad");
    byte[] whole = MessageDecoder.encodeMessages(List.of(message, message));
    return Requests.sendBatch(queue, List.of()).body(Arrays.copyOf(whole, whole.length - 4));
  }
}
