package io.basaltmq.cli.text;

import java.io.IOException;

/** What the user typed has no meaning, or more than one. The message says what to type instead. */
public final class UnreadableException extends IOException {
  private static final long serialVersionUID = 1L;

  public UnreadableException(String typed, String complaint) {
    super("\"%s\" %s.".formatted(Printable.line(typed), complaint));
  }
}
