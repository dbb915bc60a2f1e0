package io.basaltmq.broker.admin;

import io.basaltmq.remoting.protocol.Refusal;

/** Checks the numbers in a request. */
final class Ranges {
  private Ranges() {}

  static void check(String field, long value, long min, long max) {
    if (value < min || value > max) {
      throw Refusal.invalid("%s is %d, and must be from %d to %d", field, value, min, max);
    }
  }
}
