package io.basaltmq.compat.transaction;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Timers.DELAY_MS;
import static io.basaltmq.compat.support.Timers.LEVEL;
import static io.basaltmq.compat.support.Timers.deliveredBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Wire;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.sysflag.MessageSysFlag;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VerdictIT {
  /** What a two-way verdict is told when it was not the first. */
  static final int TOO_LATE = ResponseCode.ILLEGAL_OPERATION;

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
  void messagesAppearInTheOrderOfTheirCommits() {
    Half first = half("first");
    Half second = half("second");
    Half undone = half("undone");
    broker.wire().send(first.unknown());
    assertThat(visible()).isEmpty();

    broker.call(second.commit()).ok();
    broker.call(undone.rollback()).ok();
    broker.call(first.commit()).ok();

    assertThat(visible()).containsExactly("second", "first");
    MessageExt committed = broker.read(queue).get(1);
    assertThat(MessageSysFlag.getTransactionValue(committed.getSysFlag()))
        .isEqualTo(MessageSysFlag.TRANSACTION_COMMIT_TYPE);
    assertThat(committed.getProperties())
        .containsEntry("TRAN_MSG", "true")
        .doesNotContainKeys("REAL_TOPIC", "REAL_QID");
  }

  @Test
  void aVerdictOfAnotherGroupOrForAnotherMessageSettlesNothing() {
    Half half = half("open");
    Half other = half("other");
    MessageQueue elsewhere = broker.createQueue();
    broker.send(elsewhere, "plain");
    long plain = broker.read(elsewhere).get(0).getCommitLogOffset();

    for (Request wrong :
        List.of(
            half.commit().with("producerGroup", "strangers"),
            half.rollback().with("producerGroup", "strangers"),
            half.commit().with("commitLogOffset", other.logOffset()),
            half.commit().with("commitLogOffset", plain),
            half.commit().with("commitLogOffset", 1L << 50))) {
      assertThat(broker.call(wrong).code()).as("%s", wrong).isNotEqualTo(ResponseCode.SUCCESS);
    }

    assertThat(visible()).isEmpty();
    broker.call(half.commit()).ok();
    assertThat(visible()).containsExactly("open");
  }

  @Test
  @Differs("Stock goes by the offsets alone.")
  void aVerdictMustNameItsMessagesId() {
    Half half = half("open");

    Request wrong = half.commit().with("msgId", "another").with("transactionId", "another");

    assertThat(broker.call(wrong).code()).isNotEqualTo(ResponseCode.SUCCESS);
    assertThat(visible()).isEmpty();
  }

  @Test
  @Differs("Stock delivers once for each commit, also after a rollback.")
  void repeatsAndContradictionsAreToldThatTheyCameTooLate() {
    Half committed = half("committed");
    Half undone = half("undone");
    broker.call(committed.commit()).ok();
    broker.call(undone.rollback()).ok();

    for (Half settled : List.of(committed, undone)) {
      broker.call(settled.commit()).expect(TOO_LATE);
      broker.call(settled.rollback()).expect(TOO_LATE);
      broker.call(settled.commit().with("fromTransactionCheck", true)).expect(TOO_LATE);
    }

    assertThat(visible()).containsExactly("committed");
  }

  @Test
  @Differs("Stock delivers once for each commit, also after a rollback.")
  void ofVerdictsThatRaceExactlyOneCounts() {
    record Verdict(String body, boolean commits, Request request, Wire wire) {}
    var random = new Random(1);
    List<Wire> wires = List.of(rig.connect(), rig.connect(), rig.connect());
    List<String> committed = new ArrayList<>();

    for (int round = 0; round < 20; round++) {
      List<Verdict> verdicts = new ArrayList<>();
      List<String> open = numbered("round" + round, 10);
      for (String body : open) {
        Half half = half(body);
        for (int i = 1 + random.nextInt(4); i > 0; i--) {
          boolean commits = random.nextBoolean();
          Request request = commits ? half.commit() : half.rollback();
          request.with("fromTransactionCheck", random.nextBoolean());
          verdicts.add(new Verdict(body, commits, request, wires.get(random.nextInt(3))));
        }
      }
      Collections.shuffle(verdicts, random);
      List<Integer> opaques = verdicts.stream().map(v -> v.wire().send(v.request())).toList();
      List<Verdict> counted = new ArrayList<>();
      for (int i = 0; i < verdicts.size(); i++) {
        if (verdicts.get(i).wire().replyTo(opaques.get(i)).code() == ResponseCode.SUCCESS) {
          counted.add(verdicts.get(i));
        }
      }
      assertThat(counted).extracting(Verdict::body).containsExactlyInAnyOrderElementsOf(open);
      counted.stream().filter(Verdict::commits).forEach(winner -> committed.add(winner.body()));
    }

    assertThat(visible()).containsExactlyInAnyOrderElementsOf(committed);
  }

  @Test
  @Differs("Stock sets a timer for each commit.")
  void aDelayBeginsAtTheCommitAndFiresOnce() {
    Half millis = Half.send(broker, group, queue, "millis", Map.of(DELAY_MS, "1000"));
    Half level = Half.send(broker, group, queue, "level", Map.of(LEVEL, "" + Hurried.LEVEL_OF_1_S));
    Half undone = Half.send(broker, group, queue, "undone", Map.of(DELAY_MS, "1"));
    assertThat(deliveredBy(broker, broker.createQueue(), System.currentTimeMillis() + 1_000))
        .isEmpty();
    long start = System.currentTimeMillis();

    broker.call(undone.rollback()).ok();
    for (Half half : List.of(millis, level)) {
      broker.call(half.commit()).ok();
      broker.call(half.commit()).expect(TOO_LATE);
    }

    assertThat(deliveredBy(broker, queue, System.currentTimeMillis() + 1_000))
        .containsExactly("millis", "level");
    assertThat(broker.read(queue).get(0).getStoreTimestamp()).isGreaterThanOrEqualTo(start + 1_000);
  }

  private Half half(String body) {
    return Half.send(broker, group, queue, body);
  }

  /** Once a later send is readable, so is every commit that has been answered. */
  private List<String> visible() {
    broker.send(broker.createQueue(), "probe");
    return bodies(broker.read(queue));
  }
}
