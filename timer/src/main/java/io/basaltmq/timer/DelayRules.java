package io.basaltmq.timer;

import java.time.Duration;
import java.util.List;

/**
 * Which delays are allowed.
 *
 * @param levels the delay of each level, from 1 on
 * @param longest the limit on a delay that is not by level
 * @param timersAllowed whether there may be delays other than by level
 */
public record DelayRules(List<Duration> levels, Duration longest, boolean timersAllowed) {
  private static final Duration NO_LIMIT = Duration.ofMillis(Long.MAX_VALUE / 4);

  /** For a delay that was admitted earlier, perhaps under other limits. */
  public DelayRules withoutLimits() {
    return new DelayRules(levels, NO_LIMIT, true);
  }
}
