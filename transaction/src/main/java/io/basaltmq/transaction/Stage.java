package io.basaltmq.transaction;

import java.util.List;

/** What a transaction waits for. The order is part of the store's format. */
public enum Stage {
  /** Its first check, {@code transactionTimeOut} after it was opened. */
  UNCHECKED,
  /** A check at a time of its own. */
  IMMUNE,
  /** Another check, {@code transactionCheckInterval} after the last. */
  CHECKED,
  /** The answer to its last check, for as long. */
  LAST_CHECKED,
  /** An operator: it has run out of checks, and is no longer open. */
  PARKED;

  private static final List<Stage> ALL = List.of(values());

  static Stage ofCode(int code) {
    return ALL.get(code);
  }

  int code() {
    return ALL.indexOf(this);
  }

  /** Whether nothing can happen until a producer of the group is there. */
  boolean needsProducer() {
    return this != LAST_CHECKED && this != PARKED;
  }
}
