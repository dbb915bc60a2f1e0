package io.basaltmq.compat.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** How tests wait. */
public final class Patience {
  /** Only reached when something is wrong, so it is long enough for a loaded machine. */
  public static final Duration LIMIT = Duration.ofSeconds(30);

  public static final int LIMIT_MILLIS = (int) LIMIT.toMillis();

  private Patience() {}

  /** Repeats the assertions until they hold. */
  public static void eventually(ThrowingRunnable assertions) {
    eventually(LIMIT, assertions);
  }

  public static void eventually(Duration limit, ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(limit)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .pollInSameThread()
        .dontCatchUncaughtExceptions() // They may be another test's.
        .untilAsserted(assertions);
  }

  /** Returns once the clock, which the servers share, is later than {@code millis}. */
  public static void untilAfter(long millis) {
    eventually(() -> assertThat(System.currentTimeMillis()).isGreaterThan(millis));
  }
}
