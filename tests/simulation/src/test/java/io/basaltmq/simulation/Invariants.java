package io.basaltmq.simulation;

import com.google.common.base.Strings;

/** A check that is cheap enough for every step. */
final class Invariants {
  private Invariants() {}

  static void check(boolean holds, String otherwise, Object... details) {
    if (!holds) {
      throw new AssertionError(Strings.lenientFormat(otherwise, details));
    }
  }
}
