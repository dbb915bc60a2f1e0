package io.basaltmq.broker.client;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import io.basaltmq.remoting.protocol.MessageQueue;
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
          });

  @Test
  void aLeaseLastsAMinuteFromItsLastRenewal() {
    assertThat(locks.tryLock("g", QUEUE, "first")).isTrue();
    nanos += SECONDS.toNanos(59);
    assertThat(locks.tryLock("g", QUEUE, "first")).isTrue();
    nanos += SECONDS.toNanos(59);
    locks.expire();
    assertThat(locks.tryLock("g", QUEUE, "second")).isFalse();
    nanos += SECONDS.toNanos(2);
    assertThat(locks.tryLock("g", QUEUE, "second")).isTrue();
  }

  @Test
  void onlyTheHolderUnlocksAndGroupsAreApart() {
    assertThat(locks.tryLock("g", QUEUE, "first")).isTrue();
    assertThat(locks.tryLock("other", QUEUE, "second")).isTrue();
    locks.unlock("g", QUEUE, "second");
    assertThat(locks.tryLock("g", QUEUE, "second")).isFalse();
    locks.unlock("g", QUEUE, "first");
    assertThat(locks.tryLock("g", QUEUE, "second")).isTrue();
  }
}
