package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Subscriber;
import io.basaltmq.compat.support.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** SQL92 filters on the wire. The grammar and the typing are tested in the module "filter". */
class SqlPullIT {
  @RegisterExtension final Rig rig = new Rig();
  private MessageQueue queue;
  private Subscriber subscriber;

  @BeforeEach
  void createQueue() {
    queue = rig.queue();
    subscriber = new Subscriber(Names.unique("group"), queue);
  }

  @Test
  void onlyAMatchEndsALongPoll() {
    Wire consumer = rig.connect();
    int poll = consumer.send(filtered(Requests.longPoll(queue, 0), "size > 5"));
    consumer.call(Requests.pull(queue, 0)).expect(ResponseCode.PULL_NOT_FOUND);

    sendSizes(1);
    consumer.call(Requests.pull(queue, 0)).ok();
    assertThat(consumer.hasReplyTo(poll)).isFalse();
    sendSizes(9);

    Frame reply = consumer.replyTo(poll).ok();
    assertThat(bodies(reply.messages())).containsExactly("9");
    assertThat(reply.number("nextBeginOffset")).isEqualTo(2);
  }

  @Test
  void aPullThatMatchesNothingStillMovesOn() {
    sendSizes(1, 2, 3);

    Frame reply = rig.broker().call(filtered(Requests.pull(queue, 0), "size > 5"));

    reply.expect(ResponseCode.PULL_RETRY_IMMEDIATELY);
    assertThat(reply.number("nextBeginOffset")).isEqualTo(3);
  }

  @Test
  void aFullReplySkipsNoMatch() {
    sendSizes(6, 1, 7, 2, 8, 3);

    List<String> pulled = new ArrayList<>();
    long offset = 0;
    for (int pulls = 0; pulls < 6 && offset < 6; pulls++) {
      Request pull = filtered(Requests.pull(queue, offset), "size > 5").with("maxMsgNums", 2);
      Frame reply = rig.broker().call(pull);
      assertThat(reply.messages()).hasSizeLessThanOrEqualTo(2);
      pulled.addAll(bodies(reply.messages()));
      offset = reply.number("nextBeginOffset");
    }

    assertThat(pulled).containsExactly("6", "7", "8");
  }

  @Test
  void aNewerHeartbeatReplacesTheFilter() {
    sendSizes(1, 9);

    rig.broker().call(subscriber.filtering("size > 5", 1)).ok();
    assertThat(pullSubscribed(1)).containsExactly("9");

    rig.broker().call(subscriber.filtering("size < 5", 2)).ok();
    assertThat(pullSubscribed(2)).containsExactly("1");
  }

  @Test
  void aMalformedExpressionIsRefusedAndGetsNoMessage() {
    sendSizes(1);

    rig.broker().call(subscriber.check("size > 0")).ok();
    rig.broker().call(subscriber.check("size >")).expect(ResponseCode.SUBSCRIPTION_PARSE_FAILED);
    rig.broker().call(subscriber.filtering("size >", 1)).ok();
    Frame reply = rig.broker().call(subscriber.pull().with("expressionType", "SQL92"));

    assertThat(reply.code())
        .isIn(ResponseCode.SUBSCRIPTION_PARSE_FAILED, ResponseCode.FILTER_DATA_NOT_EXIST);
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        Arguments.of("LIKE", "size LIKE '1%'"),
        Arguments.of("arithmetic", "size + 1 > 0"),
        Arguments.of("position 10", "size > 0 size < 0"),
        Arguments.of("nested", "(".repeat(101) + "size > 0" + ")".repeat(101)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refused")
  @Differs("Stock takes these, and reads all but the last only in part.")
  void whatCannotBeEvaluatedIsRefusedWithItsCause(String cause, String sql) {
    sendSizes(1);

    for (Request request : List.of(subscriber.check(sql), filtered(Requests.pull(queue, 0), sql))) {
      Frame reply = rig.broker().call(request).expect(ResponseCode.SUBSCRIPTION_PARSE_FAILED);
      assertThat(reply.remark()).contains(cause);
    }
  }

  @Test
  @Differs("Stock takes an expression of any length.")
  void anExpressionsLengthIsBounded() {
    String longest = "size > 0" + " ".repeat(65_536 - 8);
    sendSizes(1);

    rig.broker().call(subscriber.check(longest)).ok();
    rig.broker().call(filtered(Requests.pull(queue, 0), longest)).ok();

    Frame reply = rig.broker().call(filtered(Requests.pull(queue, 0), longest + " "));
    assertThat(reply.expect(ResponseCode.SUBSCRIPTION_PARSE_FAILED).remark()).contains("longer");
  }

  private void sendSizes(int... sizes) {
    for (int size : sizes) {
      rig.broker().send(queue, String.valueOf(size), Map.of("size", String.valueOf(size)));
    }
  }

  private List<String> pullSubscribed(long version) {
    Request pull = subscriber.pull().with("expressionType", "SQL92").with("subVersion", version);
    return bodies(rig.broker().call(pull).ok().messages());
  }

  private static Request filtered(Request pull, String sql) {
    return pull.with("expressionType", "SQL92").with("subscription", sql);
  }
}
