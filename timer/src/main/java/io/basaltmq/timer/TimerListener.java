package io.basaltmq.timer;

/** Hears what happens to timers, on the owner's thread. */
public interface TimerListener {
  TimerListener NONE = new TimerListener() {};

  /** {@code delayMillis} counts from when the message was stored. */
  default void timerSet(String topic, long delayMillis) {}

  /** The delivery is in the log, this long after its time. */
  default void timerFired(String topic, long lateMillis) {}
}
