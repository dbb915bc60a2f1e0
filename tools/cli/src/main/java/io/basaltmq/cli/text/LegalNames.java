package io.basaltmq.cli.text;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Refuses an impossible name, which a listing would just not match. */
public final class LegalNames {
  private LegalNames() {}

  public static void require(@Nullable String name, Function<String, Optional<String>> problemOf)
      throws IOException {
    Optional<String> problem = Optional.ofNullable(name).flatMap(problemOf);
    if (problem.isPresent()) {
      throw new IOException(Printable.line(problem.get()));
    }
  }
}
