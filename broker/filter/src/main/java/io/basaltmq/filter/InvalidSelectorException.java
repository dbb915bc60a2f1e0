package io.basaltmq.filter;

/** An expression that cannot be evaluated. The message is one short line, fit for a client. */
public final class InvalidSelectorException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /** {@code index} counts from 0, and the position in the message from 1. */
  InvalidSelectorException(String cause, int index) {
    super(cause + " (at position " + (index + 1) + ")");
  }
}
