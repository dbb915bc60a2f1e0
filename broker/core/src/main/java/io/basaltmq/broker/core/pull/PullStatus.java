package io.basaltmq.broker.core.pull;

/** What a pull found. Clients read the name. */
public enum PullStatus {
  FOUND,
  NO_MATCHED_MESSAGE,
  MESSAGE_WAS_REMOVING,
  /** A slave cannot tell a wrong offset from one that only its master has. */
  OFFSET_NOT_IN_THIS_COPY,
  NO_MESSAGE_IN_QUEUE,
  OFFSET_OVERFLOW_ONE,
  OFFSET_OVERFLOW_BADLY,
  OFFSET_TOO_SMALL,
  OFFSET_RESET;

  boolean isAtTheEnd() {
    return this == NO_MESSAGE_IN_QUEUE || this == OFFSET_OVERFLOW_ONE;
  }

  boolean movesTheConsumer() {
    return this == OFFSET_OVERFLOW_BADLY || this == OFFSET_TOO_SMALL || this == OFFSET_RESET;
  }
}
