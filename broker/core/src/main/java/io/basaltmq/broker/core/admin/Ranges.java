package io.basaltmq.broker.core.admin;

import io.basaltmq.common.refusal.Refusal;

/** Checks the numbers in a request. */
public final class Ranges {
  private Ranges() {}

  public static void check(String field, long value, long min, long max) {
    if (value < min || value > max) {
      throw Refusal.invalid("%s is %d, and must be from %d to %d", field, value, min, max);
    }
  }
}
