package io.basaltmq.transaction;

import java.time.Duration;

/**
 * When producers are asked about their open transactions.
 *
 * @param timeout from the half message to its first check, unless it names its own immunity
 * @param interval from one check to the next, and from the last to giving up
 */
public record CheckRules(Duration timeout, Duration interval, int checksMax) {
  long dueAt(Stage stage, long since) {
    return switch (stage) {
      case UNCHECKED -> since + timeout.toMillis();
      case IMMUNE -> since;
      case CHECKED, LAST_CHECKED -> since + interval.toMillis();
      case PARKED -> Long.MAX_VALUE;
    };
  }
}
