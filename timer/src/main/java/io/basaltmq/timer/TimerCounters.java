package io.basaltmq.timer;

import java.util.concurrent.atomic.LongAdder;

/** Counts what happens to timers since the start, and passes it on. */
final class TimerCounters implements TimerListener {
  final LongAdder set = new LongAdder();
  final LongAdder fired = new LongAdder();
  volatile TimerListener next = NONE;

  @Override
  public void timerSet(String topic, long delayMillis) {
    set.increment();
    next.timerSet(topic, delayMillis);
  }

  @Override
  public void timerFired(String topic, long lateMillis) {
    fired.increment();
    next.timerFired(topic, lateMillis);
  }
}
