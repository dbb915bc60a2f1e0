package io.basaltmq.broker.core.client;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import io.basaltmq.common.topic.MessageQueue;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueueLocksTest {
  private static final MessageQueue QUEUE = new MessageQueue("b", 0, "T");

  private long nanos;
  private final QueueLocks locks =
      new QueueLocks(
          new Ticker() {
            @Override
            public long read() {
              return nanos;
            }
          },
          Duration.ofSeconds(60),
          100_000);

  @Test
  void aLeaseLastsAMinuteFromItsLastRenewal() {
    assertThat(locks.tryLock("g", QUEUE, "first", true)).isTrue();
    nanos += SECONDS.toNanos(59);
    assertThat(locks.tryLock("g", QUEUE, "first", true)).isTrue();
    nanos += SECONDS.toNanos(59);
    locks.expire();
    assertThat(locks.tryLock("g", QUEUE, "second", true)).isFalse();
    nanos += SECONDS.toNanos(2);
    assertThat(locks.tryLock("g", QUEUE, "second", true)).isTrue();
  }

  @Test
  void leasesAreBoundedAndThoseOfUnknownQueuesLeaveRoomForOthers() {
    assertThat(lockMany("unknown", false)).isBetween(10L, 100L);
    assertThat(lockMany("known", true)).isBetween(100L, 300L);
    assertThat(locks.tryLock("late", QUEUE, "client", true)).isFalse();
    assertThat(locks.tryLock("unknown", QUEUE, "client", false)).as("a renewal").isTrue();

    locks.unlock("known", QUEUE, "client");
    assertThat(locks.tryLock("late", QUEUE, "client", true)).isTrue();
    nanos += SECONDS.toNanos(61);
    locks.expire();
    assertThat(lockMany("next", true)).isGreaterThan(200L);
  }

  private long lockMany(String group, boolean exists) {
    return IntStream.range(0, 1000)
        .filter(id -> locks.tryLock(group, new MessageQueue("b", id, "T"), "client", exists))
        .count();
  }

  @Test
  void onlyTheHolderUnlocksAndGroupsAreApart() {
    assertThat(locks.tryLock("g", QUEUE, "first", true)).isTrue();
    assertThat(locks.tryLock("other", QUEUE, "second", true)).isTrue();
    locks.unlock("g", QUEUE, "second");
    assertThat(locks.tryLock("g", QUEUE, "second", true)).isFalse();
    locks.unlock("g", QUEUE, "first");
    assertThat(locks.tryLock("g", QUEUE, "second", true)).isTrue();
  }
}
