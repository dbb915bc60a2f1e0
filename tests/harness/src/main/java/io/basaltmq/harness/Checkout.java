package io.basaltmq.harness;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds things in the source tree that this code was built in, or else is run from. */
public final class Checkout {
  private Checkout() {}

  public static Path root() {
    return rootAbove(codeLocation())
        .or(() -> rootAbove(Path.of("").toAbsolutePath()))
        .orElseThrow(() -> new IllegalStateException("Run this from a BasaltMQ checkout."));
  }

  /** A launcher under {@code bin/}. */
  public static Path script(String name) {
    return root().resolve("bin").resolve(name);
  }

  private static Optional<Path> rootAbove(Path start) {
    return Stream.iterate(start, Objects::nonNull, Path::getParent)
        .filter(directory -> Files.exists(directory.resolve("tests/harness/pom.xml")))
        .findFirst();
  }

  private static Path codeLocation() {
    try {
      return Path.of(Checkout.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
