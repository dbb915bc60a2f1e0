package io.basaltmq.broker.core.stats;

import java.time.Duration;

/** The requests that wait for a pool's threads. There is no bound on how many may. */
public interface Backlog {
  int backlog();

  /** How long the first of them has waited, or zero. */
  Duration longestWait();
}
