package io.basaltmq.compat.transaction;

import static io.basaltmq.compat.support.Hurried.CHECKS_MAX;
import static io.basaltmq.compat.support.Hurried.CHECK_INTERVAL_MILLIS;
import static io.basaltmq.compat.support.Hurried.TRANSACTION_TIMEOUT_MILLIS;
import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Wire;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageClientExt;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CheckIT {
  private static final MessageQueue GIVEN_UP = Rig.queue("TRANS_CHECK_MAX_TIME_TOPIC", 0);
  private static final int ALL_CHECKS_MILLIS =
      TRANSACTION_TIMEOUT_MILLIS + (CHECKS_MAX + 1) * CHECK_INTERVAL_MILLIS;

  @RegisterExtension final Rig rig = Rig.hurried();

  private final String group = Names.unique("producers");
  private BrokerApi broker;
  private MessageQueue queue;

  @BeforeEach
  void connect() {
    broker = rig.broker();
    queue = broker.createQueue();
  }

  @Test
  void checksWaitForTheTimeoutAndThenForTheInterval() {
    Wire producer = producer(group);
    long start = System.currentTimeMillis();
    Half half = Half.send(broker, group, queue, "open");

    for (int earlier = 0; earlier < 3; earlier++) {
      Frame check = producer.nextRequest();
      assertThat(System.currentTimeMillis() - start)
          .isGreaterThanOrEqualTo(
              TRANSACTION_TIMEOUT_MILLIS + (long) earlier * CHECK_INTERVAL_MILLIS);
      assertThat(check.command().isOnewayRPC()).isTrue();
      assertThat(check.field("transactionId")).isEqualTo(half.id());
      assertThat(bodies(check.messages())).containsExactly("open");
    }
  }

  @Test
  void immunityPutsOffTheFirstCheck() {
    Wire producer = producer(group);
    long start = System.currentTimeMillis();

    Half.send(broker, group, queue, "immune", Map.of(Half.IMMUNITY, "2"));

    commitWhenAsked(producer, "immune");
    assertThat(System.currentTimeMillis() - start).isGreaterThanOrEqualTo(2_000);
  }

  @Test
  @Differs("Stock counts a check at every scan, sent or not.")
  void neitherImmunityNorHavingNoProducerSpendsChecks() {
    String immuneGroup = Names.unique("producers");
    Wire present = producer(immuneGroup);
    Map<String, String> immunity = Map.of(Half.IMMUNITY, "" + (ALL_CHECKS_MILLIS / 1_000 + 1));
    Half.send(broker, group, queue, "alone");
    Half.send(broker, immuneGroup, queue, "immune", immunity);

    assertThat(numberOf(present.nextRequest())).isEqualTo(1);
    assertThat(numberOf(producer(group).nextRequest())).isEqualTo(1);
  }

  @Test
  @Differs("Stock appends the half message again for each check, and refuses a late verdict.")
  void theOriginalHandleCountsAfterChecksAndImmunity() {
    Wire producer = producer(group);
    Half half = Half.send(broker, group, queue, "late", Map.of(Half.IMMUNITY, "1"));
    assertThat(Half.askedAboutIn(producer.nextRequest())).isEqualTo(half);
    assertThat(Half.askedAboutIn(producer.nextRequest())).isEqualTo(half);

    broker.call(half.commit()).ok();

    assertThat(bodies(broker.read(queue, 1))).containsExactly("late");
  }

  @Test
  void aProducerThatReadsNothingHoldsUpNoOtherGroup() {
    String deafGroup = Names.unique("producers");
    producer(deafGroup);
    // More than the sockets' buffers hold.
    String large = "x".repeat(1 << 20);
    for (int i = 0; i < 12; i++) {
      Half.send(broker, deafGroup, queue, large);
    }
    Patience.untilAfter(System.currentTimeMillis() + TRANSACTION_TIMEOUT_MILLIS);
    Wire producer = producer(group);

    Half.send(broker, group, queue, "prompt");

    commitWhenAsked(producer, "prompt");
  }

  @Test
  void outOfChecksItIsSetAsideOnceAndCanBeResumed() {
    Wire producer = producer(group);
    Half half = Half.send(broker, group, queue, "doubtful");

    for (int number = 1; number <= CHECKS_MAX; number++) {
      Frame check = producer.nextRequest();
      assertThat(numberOf(check)).isEqualTo(number);
      producer.send(Half.askedAboutIn(check).unknown());
    }
    MessageExt aside = awaitGivenUp(half);
    Patience.untilAfter(System.currentTimeMillis() + 2 * CHECK_INTERVAL_MILLIS);
    assertThat(givenUp(half)).hasSize(1);
    assertThat(aside.getProperties()).containsEntry("REAL_TOPIC", queue.getTopic());
    assertThat(broker.maxOffset(queue)).isZero();

    broker.call(resume(aside)).ok();

    assertThat(numberOf(commitWhenAsked(producer, "doubtful"))).isEqualTo(1);
  }

  @Test
  @Differs("Stock opens a transaction for each request.")
  void resumingTwiceDeliversOnce() {
    Wire producer = producer(group);
    MessageExt aside = awaitGivenUp(Half.send(broker, group, queue, "doubtful"));
    producer.close();

    broker.call(resume(aside)).ok();
    broker.call(resume(aside));

    Wire heir = producer(group);
    commitWhenAsked(heir, "doubtful");
    Half.send(broker, group, queue, "last");
    assertThat(bodies(heir.nextRequest().messages())).containsExactly("last");
  }

  private Wire producer(String ofGroup) {
    Wire wire = rig.connect();
    wire.call(Half.heartbeat(ofGroup)).ok();
    return wire;
  }

  private Frame commitWhenAsked(Wire producer, String body) {
    Frame check = producer.nextRequest();
    producer.call(Half.askedAboutIn(check).commit().with("fromTransactionCheck", true)).ok();
    assertThat(bodies(broker.read(queue, 1))).containsExactly(body);
    return check;
  }

  private static int numberOf(Frame check) {
    return Integer.parseInt(check.messages().get(0).getProperty("TRANSACTION_CHECK_TIMES"));
  }

  private MessageExt awaitGivenUp(Half half) {
    rig.nameServer().awaitRoute(GIVEN_UP.getTopic());
    eventually(() -> assertThat(givenUp(half)).isNotEmpty());
    return givenUp(half).get(0);
  }

  private List<MessageExt> givenUp(Half half) {
    return broker.read(GIVEN_UP).stream()
        .filter(message -> half.id().equals(message.getProperty("UNIQ_KEY")))
        .toList();
  }

  private static Request resume(MessageExt givenUp) {
    return Request.of(RequestCode.RESUME_CHECK_HALF_MESSAGE)
        .with("topic", GIVEN_UP.getTopic())
        .with("msgId", ((MessageClientExt) givenUp).getOffsetMsgId());
  }
}
