package io.basaltmq.transaction;

import static io.basaltmq.transaction.Order.Kind.COMMIT;
import static io.basaltmq.transaction.Order.Kind.RESUME;
import static io.basaltmq.transaction.Order.Result.DONE;
import static io.basaltmq.transaction.Order.Result.NOT_PARKED;
import static io.basaltmq.transaction.SteppedTransactions.INTERVAL;
import static io.basaltmq.transaction.SteppedTransactions.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.store.rocksdb.SteppedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CheckTest extends TransactionFixture {
  private static final Duration MOMENT = Duration.ofMillis(100);

  private List<MessageRecord> parked() {
    return store.records(Transactions.PARKED_TOPIC, 0);
  }

  private SteppedTransactions.Half park() throws IOException {
    store.connected.add("g");
    var half = store.begin("g", "m");
    for (int round = 0; round < 6; round++) {
      store.after(INTERVAL);
    }
    assertThat(parked()).hasSize(1);
    return half;
  }

  @Test
  void checksComeAfterTheTimeoutAndThenEachIntervalAndAppendNoHalfMessage() throws IOException {
    store.connected.add("g");
    var half = store.begin("g", "m");
    store.after(TIMEOUT.minus(MOMENT));
    assertThat(store.asked).isEmpty();
    store.after(MOMENT);
    assertThat(store.asked).containsExactly(half);
    store.after(INTERVAL.minus(MOMENT));
    assertThat(store.asked).hasSize(1);
    store.after(MOMENT);
    assertThat(store.asked).containsExactly(half, half);
    assertThat(store.bodies(TransactionRecords.HALF_TOPIC, 0)).hasSize(1);
  }

  @Test
  void immunityAndAnAbsentProducerSpendNoChecks() throws IOException {
    store.connected.add("immune");
    store.begin("immune", "immune", Property.CHECK_IMMUNITY, 1000);
    store.begin("absent", "absent");
    long end = store.messages.log().end();
    for (int round = 0; round < 30; round++) {
      store.after(INTERVAL);
    }
    assertThat(store.messages.log().end()).isEqualTo(end);

    store.connected.add("absent");
    for (int round = 0; round < 10; round++) {
      store.after(INTERVAL);
    }
    assertThat(store.asked)
        .map(SteppedTransactions.Half::body)
        .containsExactly("absent", "absent", "absent", "immune", "immune", "immune");
  }

  @Test
  void oneThatNoProducerMaySeeSpendsNoChecksAndHoldsUpNoOther() throws IOException {
    store.connected.add("g");
    var hidden = store.begin("g", "hidden");
    var open = store.begin("g", "open");
    store.withheld.add(hidden.id());

    for (int round = 0; round < 10; round++) {
      store.after(INTERVAL);
    }
    assertThat(store.asked).containsExactly(open, open, open);

    killAndRebuild();
    store.withheld.clear();
    for (int round = 0; round < 10; round++) {
      store.after(INTERVAL);
    }
    assertThat(store.asked).containsExactly(open, open, open, hidden, hidden, hidden);
  }

  @Test
  void aSlowProducerHoldsUpNoOtherGroupAndIsSentOnlySoMuch() throws IOException {
    store.close();
    store.root = store.root.resolveSibling("large");
    store.segmentBytes = 16 << 20;
    store.open();
    store.connected.addAll(List.of("stalled", "silent", "quick"));
    store.stalled.add("stalled");
    for (int i = 0; i < 2000; i++) {
      store.begin("stalled", "m" + i);
      store.begin("silent", "m" + i);
    }
    var quick = store.begin("quick", "m");
    store.after(TIMEOUT);
    assertThat(store.asked).contains(quick).hasSize(1 + 512);

    for (int answered = 0; answered < store.asked.size(); answered++) {
      var unused = store.transactions.submit(store.asked.get(answered).answer(COMMIT));
      if (answered == store.asked.size() - 1) {
        store.stepAll();
      }
    }
    assertThat(store.openCounts()).isEqualTo(Map.of("T", 2000L));
  }

  @Test
  void theCountOfChecksSurvivesCarriesAndRebuilds() throws IOException {
    store.connected.add("g");
    store.begin("g", "m");
    for (int round = 0; round < 6; round++) {
      store.after(INTERVAL);
      if (parked().isEmpty()) {
        store.expireEverything();
        killAndRebuild();
      }
    }
    assertThat(store.asked).hasSize(3);
    assertThat(parked())
        .singleElement()
        .matches(record -> record.property(Property.CHECK_TIMES).equals("3"));
    assertThat(store.openCounts()).isEmpty();
  }

  @Test
  void itIsParkedEvenIfItsProducerLeavesAfterTheLastCheck() throws IOException {
    store.rules = new CheckRules(TIMEOUT, INTERVAL, 1);
    store.connected.add("g");
    store.begin("g", "m");
    store.after(TIMEOUT);
    store.connected.clear();
    store.after(INTERVAL);
    assertThat(parked()).hasSize(1);
  }

  @Test
  void checksThatCannotBeCountedStillKeepTheirInterval() throws IOException {
    store.connected.add("g");
    store.begin("g", "m");
    store.send(
        "Filler",
        0,
        "x".repeat((int) (SteppedStore.SEGMENT_BYTES - store.messages.log().end() - 200)));
    Files.createDirectory(store.segmentAt(SteppedStore.SEGMENT_BYTES));
    store.after(TIMEOUT);
    store.settle();
    assertThat(store.asked).hasSize(1);
    store.after(INTERVAL);
    assertThat(store.asked).hasSize(2);
  }

  @Test
  void raisingTheLimitGivesMoreChecks() throws IOException {
    store.rules = new CheckRules(TIMEOUT, INTERVAL, 1);
    store.connected.add("g");
    store.begin("g", "m");
    store.after(TIMEOUT);
    store.rules = new CheckRules(TIMEOUT, INTERVAL, 2);
    store.after(INTERVAL);
    store.after(MOMENT);
    assertThat(store.asked).hasSize(2);
  }

  @Test
  void aParkedTransactionIsResumedOnceAndKeepsItsIdentity() throws IOException {
    var half = park();
    var resume = new Order(RESUME, parked().get(0).logOffset(), null);
    killAndRebuild();
    assertThat(store.run(resume)).isEqualTo(DONE);
    assertThat(store.run(resume)).isEqualTo(NOT_PARKED);
    assertThat(store.openCounts()).isEqualTo(Map.of("T", 1L));

    store.after(MOMENT);
    assertThat(store.asked).hasSize(4).containsOnly(half);
    assertThat(store.run(half.answer(COMMIT))).isEqualTo(DONE);
    assertThat(store.run(resume)).isEqualTo(NOT_PARKED);
    assertThat(delivered()).containsExactly("m");
  }

  @Test
  void aLateVerdictCountsForAParkedTransactionAndEndsIt() throws IOException {
    var half = park();
    assertThat(store.run(half.order(COMMIT))).isEqualTo(DONE);
    assertThat(store.run(new Order(RESUME, parked().get(0).logOffset(), null)))
        .isEqualTo(NOT_PARKED);
    assertThat(delivered()).containsExactly("m");
  }

  @Test
  void aParkedTransactionExpiresWithItsRecord() throws IOException {
    var half = park();
    store.expireEverything();
    assertThat(store.view.get(half.id())).isEmpty();
    assertThat(store.run(half.order(COMMIT))).isEqualTo(Order.Result.NOT_OPEN);
  }

  @Test
  void anOperatorsCheckIsSentAtOnceAndNotCounted() throws IOException {
    var half = store.begin("g", "m");
    var check = new Order(Order.Kind.CHECK, half.id(), null);
    assertThat(store.run(check)).isEqualTo(Order.Result.NO_PRODUCER);
    store.connected.add("g");
    assertThat(store.run(check)).isEqualTo(DONE);
    store.after(MOMENT);
    assertThat(store.asked).containsExactly(half);
    assertThat(store.view.get(half.id()).orElseThrow().checks()).isZero();
  }
}
