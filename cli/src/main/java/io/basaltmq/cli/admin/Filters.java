package io.basaltmq.cli.admin;

import io.basaltmq.cli.text.Printable;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks a listing's filters, since an impossible one would just match nothing. */
final class Filters {
  private Filters() {}

  static void requireLegal(@Nullable String name, Function<String, Optional<String>> problemOf)
      throws IOException {
    Optional<String> problem = Optional.ofNullable(name).flatMap(problemOf);
    if (problem.isPresent()) {
      throw new IOException(Printable.line(problem.get()));
    }
  }
}
