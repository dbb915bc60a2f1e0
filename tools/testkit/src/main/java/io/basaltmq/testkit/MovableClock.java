package io.basaltmq.testkit;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** The real time, plus all that it was advanced by. */
final class MovableClock implements InstantSource {
  private final AtomicLong aheadMillis = new AtomicLong();

  void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("The clock cannot go back, by " + time.negated() + ".");
    }
    aheadMillis.addAndGet(time.toMillis());
  }

  @Override
  public Instant instant() {
    return Instant.now().plusMillis(aheadMillis.get());
  }
}
