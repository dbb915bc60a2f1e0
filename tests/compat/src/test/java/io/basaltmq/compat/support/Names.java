package io.basaltmq.compat.support;

import java.util.concurrent.atomic.AtomicInteger;

/** Names that no other test has. */
public final class Names {
  private static final AtomicInteger next = new AtomicInteger();

  private Names() {}

  public static String unique(String prefix) {
    return prefix + "-" + next.incrementAndGet();
  }
}
