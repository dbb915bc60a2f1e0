package io.basaltmq.cli.text;

import java.io.PrintWriter;

/** Where a command prints: results to {@code out}, and all else to {@code err}. */
public record Terminal(PrintWriter out, PrintWriter err) {
  public void warn(String warning) {
    err.println("Warning: " + warning);
  }
}
