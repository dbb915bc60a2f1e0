package io.basaltmq.simulation;

import com.google.common.base.Ticker;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;

/** A wall clock that can step, and a ticker that cannot. */
final class FakeTime extends Ticker implements InstantSource {
  /** Later than any real file was written, so that only the policy decides what has expired. */
  private Instant now = Instant.parse("2200-01-01T00:00:00Z");

  private long elapsedNanos;

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public long read() {
    return elapsedNanos;
  }

  void pass(long millis) {
    stepWallClock(millis);
    elapsedNanos += TimeUnit.MILLISECONDS.toNanos(millis);
  }

  void stepWallClock(long millis) {
    now = now.plusMillis(millis);
  }
}
