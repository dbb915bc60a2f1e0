package io.basaltmq.remoting.tls;

import io.basaltmq.common.lifecycle.StartupException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A setting or a file that cannot be used, in one line that names the setting. */
final class TlsProblem extends StartupException {
  private static final long serialVersionUID = 1L;

  TlsProblem(String message) {
    super(message);
  }

  TlsProblem(String setting, Path file, String problem) {
    super("%s: %s %s".formatted(setting, file, problem));
  }

  TlsProblem(String setting, Path file, Exception unreadable) {
    this(setting, file, describe(unreadable));
  }

  private static String describe(Exception failure) {
    if (failure instanceof NoSuchFileException) {
      return "does not exist";
    }
    return "cannot be read: "
        + (failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage());
  }
}
