package io.basaltmq.fuzz;

import java.io.IOException;

/** What Jazzer calls, in a JVM of its own for each target. */
public final class JazzerEntry {
  static final String TARGET_PROPERTY = "fuzz.target";

  private static final Target TARGET =
      Targets.BY_NAME.get(System.getProperty(TARGET_PROPERTY)).get();

  private JazzerEntry() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Targets.check(TARGET, input);
  }
}
