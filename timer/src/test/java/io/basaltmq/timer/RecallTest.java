package io.basaltmq.timer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.common.message.Property;
import io.basaltmq.store.file.write.InDoubtException;
import io.basaltmq.store.rocksdb.SteppedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecallTest extends TimerFixture {
  private void assertNothingIsEverDelivered() throws IOException {
    store.pass(Duration.ofDays(2));
    store.settle();
    assertThat(delivered()).isEmpty();
    assertThat(store.pending()).isEmpty();
  }

  @Test
  void aRecallSucceedsOnceAndIsOnTheDiskByThen() throws IOException {
    var ticket = store.set("T", "m", HOUR);
    assertThat(store.recall(ticket)).isEqualTo(1);
    assertThat(store.messages.log().flushed()).isEqualTo(store.messages.log().end());
    assertThat(store.recall(ticket)).isZero();
    assertNothingIsEverDelivered();
  }

  @Test
  void aTimerThatHasFiredCannotBeRecalledEvenBeforeTheViewKnows() throws IOException {
    var ticket = store.set("T", "m", HOUR);
    store.settle();
    store.pass(HOUR);
    store.step(SteppedTimers.OWNER);
    assertThat(store.recall(ticket)).isZero();
    assertThat(delivered()).containsExactly("m");
  }

  @Test
  void aRecallThatComesFirstWinsEvenWhenTheTimerIsOverdue() throws IOException {
    var ticket = store.set("T", "m", HOUR);
    store.pass(HOUR.multipliedBy(2));
    assertThat(store.recall(ticket)).isEqualTo(1);
    assertNothingIsEverDelivered();
  }

  @Test
  void aHandleHoldsAfterACarryAndARebuild() throws IOException {
    var ticket = store.set("T", "m", HOUR);
    store.expireEverything();
    store.kill();
    store.deleteIndexes();
    store.open();
    assertThat(store.recall(ticket)).isEqualTo(1);
    assertNothingIsEverDelivered();
  }

  @Test
  void aHandleTakesEveryAttemptOfARetriedSend() throws IOException {
    store.set("T", "m", HOUR);
    store.pass(Duration.ofSeconds(3));
    store.stepAll();
    store.set("T", "m", HOUR);
    assertThat(store.recall(store.set("T", "m", HOUR))).isEqualTo(3);
    assertNothingIsEverDelivered();
  }

  @Test
  void aHandleLeavesOtherKeysTopicsAndDelaysAlone() throws IOException {
    var ticket = store.set("T", "m", HOUR);
    store.set("T", "other key", HOUR);
    store.set("T", "m", HOUR.plusMillis(1));
    store.set("Other", "m", HOUR);
    assertThat(store.recall(ticket)).isEqualTo(1);
    assertThat(store.pending()).isEqualTo(Map.of("T", 2L, "Other", 1L));
  }

  @Test
  void aHandleStillWorksAfterTheHintsOfEarlierTimersHaveGone() throws IOException {
    store.set("T", "early", Duration.ofMinutes(1));
    var late = store.set("T", "late", HOUR);
    for (int minutes = 0; minutes < 3; minutes++) {
      store.pass(Duration.ofMinutes(1));
      store.settle();
    }
    assertThat(store.recall(late)).isEqualTo(1);
  }

  @Test
  void aRecallThatCannotBeAppendedFailsAndTheTimerStays() throws IOException {
    var ticket = store.set("T", "m", HOUR);
    store.send(
        "Filler",
        0,
        "x".repeat((int) (SteppedStore.SEGMENT_BYTES - store.messages.log().end() - 200)));
    Path obstacle = Files.createDirectory(store.segmentAt(SteppedStore.SEGMENT_BYTES));
    var taken = store.timers.recall(ticket.handle());
    store.stepAll();
    assertThat(taken).isCompletedExceptionally();

    Files.delete(obstacle);
    store.runAt(ticket.key().dueAt());
    assertThat(delivered()).containsExactly("m");
  }

  @Test
  void anOperatorCancelsAnyTimerByItsId() throws IOException {
    var byLevel = store.sendWith("T", "m", Property.DELAY_LEVEL, 2);
    assertThat(store.recall(byLevel)).isZero();
    TimerKey id = TimerKey.parse(byLevel.key().toString()).orElseThrow();
    assertThat(store.outcomeOf(store.timers.cancel(id))).isEqualTo(1);
    assertNothingIsEverDelivered();
  }

  @Test
  void aRecallAfterShutdownFails() throws IOException {
    var ticket = store.set("T", "m", HOUR);
    store.timers.service().close();
    assertThat(store.timers.recall(ticket.handle())).isCompletedExceptionally();
  }

  @Test
  void aRecallWhoseSyncIsLateIsInDoubtAndHasNotFailed() throws IOException {
    var ticket = store.set("T", "m", HOUR);
    var taken = store.timers.recall(ticket.handle());
    for (int turn = 0; turn < 3; turn++) {
      store.step(SteppedTimers.OWNER);
      store.stepWriter();
    }
    store.pass(SteppedStore.SYNC_TIMEOUT);
    store.stepWriter();

    assertThatThrownBy(() -> taken.getNow(0)).hasRootCauseInstanceOf(InDoubtException.class);
    assertNothingIsEverDelivered();
  }
}
