package io.basaltmq.bench;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The run cannot give an honest figure. The message is for the user, and needs no stack trace. */
final class BenchFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency
  BenchFailure(String format, @Nullable Object... arguments) {
    super(String.format(Locale.ROOT, format, arguments));
  }
}
