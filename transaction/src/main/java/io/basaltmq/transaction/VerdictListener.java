package io.basaltmq.transaction;

/** Hears of each verdict once it is in the log, on the owner's thread. */
public interface VerdictListener {
  VerdictListener NONE = new VerdictListener() {};

  /** {@code openMillis} is how long the transaction was open. */
  default void committed(String topic, long openMillis) {}

  default void rolledBack(String topic) {}
}
