package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Admins;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PullIT {
  @RegisterExtension final Rig rig = new Rig();

  private final String group = Names.unique("group");
  private MessageQueue queue;

  @BeforeEach
  void createQueue() {
    queue = rig.queue();
  }

  @ParameterizedTest
  @ValueSource(ints = {RequestCode.PULL_MESSAGE, RequestCode.LITE_PULL_MESSAGE})
  void oneSendWakesEveryLongPollOnItsQueue(int code) {
    List<Wire> consumers = List.of(rig.connect(), rig.connect(), rig.connect());
    List<Integer> polls =
        consumers.stream().map(wire -> park(wire, Requests.longPoll(queue, 0).code(code))).toList();

    rig.broker().send(queue, "awaited");

    for (int i = 0; i < consumers.size(); i++) {
      assertThat(bodies(consumers.get(i).replyTo(polls.get(i)).ok().messages()))
          .containsExactly("awaited");
    }
  }

  @Test
  void aLongPollEndsEmptyWhenItsTimeIsUp() {
    long start = System.nanoTime();

    Frame reply = rig.broker().call(Requests.longPoll(queue, 0).with("suspendTimeoutMillis", 300));

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(290));
    assertThat(reply.expect(ResponseCode.PULL_NOT_FOUND).number("nextBeginOffset")).isZero();
  }

  @Test
  void theBrokerFiltersByTag() {
    for (String tag : List.of("red", "green", "blue", "green")) {
      rig.broker().send(queue, tag, Map.of("TAGS", tag));
    }

    Frame reply = rig.broker().call(Requests.pull(queue, 0).with("subscription", "red || blue"));

    assertThat(bodies(reply.ok().messages())).containsExactly("red", "blue");
    assertThat(reply.number("nextBeginOffset")).isEqualTo(4);
  }

  @Test
  void aReplyHoldsABoundedNumberOfBytes() {
    rig.broker().sendAll(queue, numbered("large", 8, 100_000));

    Frame reply = rig.broker().call(Requests.pull(queue, 0)).ok();

    assertThat(reply.body()).hasSizeBetween(100_000, 256 << 10);
    assertThat(reply.number("nextBeginOffset")).isEqualTo(reply.messages().size());
  }

  @Test
  void aPullCanCommitAnOffset() {
    rig.broker().sendAll(queue, numbered("m", 5));
    int flags = Requests.PULL_CARRIES_SUBSCRIPTION | Requests.PULL_COMMITS;

    rig.broker().call(pull(4).with("sysFlag", flags).with("commitOffset", 3)).ok();

    eventually(() -> assertThat(rig.broker().committed(group, queue)).hasValue(3));
  }

  @Test
  void offsetsAreKeptByGroupAndMayGoBack() {
    String other = Names.unique("group");
    rig.broker().sendAll(queue, numbered("m", 5));
    rig.broker().call(pull(0)).ok();
    rig.broker().call(pull(0).with("consumerGroup", other)).ok();

    rig.broker().call(Requests.commit(group, queue, 5)).ok();
    rig.broker().call(Requests.commit(other, queue, 4)).ok();
    rig.broker().call(Requests.commit(group, queue, 2)).ok();

    assertThat(rig.broker().committed(group, queue)).hasValue(2);
    assertThat(rig.broker().committed(other, queue)).hasValue(4);
  }

  @Test
  void aNewGroupIsToldZeroWhileTheFirstMessageIsRecent() {
    rig.broker().send(queue, "recent");

    assertThat(rig.broker().call(Requests.committed(group, queue)).ok().number("offset")).isZero();
    assertThat(rig.broker().committed(group, queue)).isEmpty();
  }

  @Test
  void anOffsetByTimeCanBeTheLastMessageUpToThen() throws Exception {
    for (String body : numbered("m", 3)) {
      rig.broker().send(queue, body);
      Patience.untilAfter(System.currentTimeMillis() + 1);
    }
    long second = rig.broker().read(queue).get(1).getStoreTimestamp();
    DefaultMQAdminExt admin = Admins.start(rig);

    assertThat(admin.searchUpperBoundaryOffset(queue, second + 1)).isEqualTo(1);
    assertThat(admin.searchLowerBoundaryOffset(queue, second + 1)).isEqualTo(2);
  }

  private Request pull(long offset) {
    return Requests.pull(queue, offset).with("consumerGroup", group);
  }

  /** A later pull on the same connection is answered while this one is held. */
  private int park(Wire wire, Request longPoll) {
    int opaque = wire.send(longPoll);
    wire.call(pull(0)).expect(ResponseCode.PULL_NOT_FOUND);
    assertThat(wire.hasReplyTo(opaque)).isFalse();
    return opaque;
  }
}
