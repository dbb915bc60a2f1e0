package io.basaltmq.timer;

import io.basaltmq.store.file.queue.Queues;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/** Delays that belong to no store. */
public final class LooseDelays {
  private LooseDelays() {}

  public static Delays at(InstantSource clock) {
    var rules =
        new DelayRules(
            List.of(Duration.ofSeconds(1), Duration.ofHours(2)), Duration.ofDays(3), true);
    return new Delays(() -> rules, clock, () -> 0, new Queues(null, 1).of("timers").queue(0));
  }
}
