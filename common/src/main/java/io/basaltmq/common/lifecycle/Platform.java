package io.basaltmq.common.lifecycle;

/** The systems that a store can live on. */
public final class Platform {
  private Platform() {}

  /** Windows can neither sync a directory nor delete a file that is mapped. */
  public static void check() {
    if (System.getProperty("os.name", "").startsWith("Windows")) {
      throw new StartupException(
          "BasaltMQ does not run on Windows. Use WSL 2 or a Linux container.");
    }
  }
}
