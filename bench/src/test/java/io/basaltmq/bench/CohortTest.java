package io.basaltmq.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.bench.Cohort.Kind;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CohortTest {
  private static final long DUE_MILLIS = 5;

  @Test
  void countsEarlyLostAndDoubledTimers() {
    var cohort = new Cohort(0, "the test", Kind.TIMER, index -> DUE_MILLIS);
    List<Parcel> timers = Stream.generate(cohort::issue).limit(5).toList();
    cohort.arrive(timers.get(0), 4999);
    timers.subList(0, 4).forEach(timer -> cohort.acknowledge(timer, 1));
    cohort.arrive(timers.get(1), 5000);
    cohort.arrive(timers.get(2), 7000);
    cohort.arrive(timers.get(2), 9000);
    cohort.arrive(timers.get(4), 6000);

    assertThat(cohort.early()).isEqualTo(1);
    assertThat(cohort.doubled()).isEqualTo(1);
    assertThat(cohort.missing()).as("an unacknowledged arrival hides no loss").isEqualTo(1);
    assertThat(Stream.of(0, 50, 100).map(cohort.lateness()::percentile))
        .containsExactly(-1L, 0L, 2000L);
  }

  @Test
  void aHalfMessageThatArrivesBeforeItsCommitIsEarly() {
    var cohort = new Cohort(0, "the test", Kind.OPEN_TRANSACTION, index -> Parcel.NOT_A_TIMER);
    Parcel committed = cohort.issue();
    cohort.commit(committed);
    cohort.arrive(committed, 1);
    assertThat(cohort.early()).isZero();

    cohort.arrive(cohort.issue(), 1);
    assertThat(cohort.early()).isEqualTo(1);
  }

  @Test
  void aChangedBodyFailsTheRun() {
    var parcel = new Parcel(1, 2, 3);
    ByteBuffer record = ByteBuffer.allocate(400).putInt(0, 400).position(84);
    parcel.putBody(record.putInt(Parcel.BODY_BYTES));
    assertThat(Parcel.inRecord(record, 0)).isEqualTo(parcel);

    record.put(300, (byte) ~record.get(300));
    assertThatThrownBy(() -> Parcel.inRecord(record, 0)).hasMessageContaining("has changed");
  }

  @Test
  void aWaitBelongsToEverySpanThatItOverlaps() {
    var samples = new Samples();
    samples.add(0, 90);
    samples.add(60, 50);
    samples.add(150, 5);
    samples.add(201, 999);

    assertThat(samples.longestDuring(100, 200)).isEqualTo(50);
  }
}
