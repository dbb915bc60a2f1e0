package io.basaltmq.common.lifecycle;

/** A server cannot start, for a reason that the operator can mend. The message is all they need. */
public class StartupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StartupException(String message) {
    super(message);
  }

  public StartupException(String message, Throwable cause) {
    super(message, cause);
  }
}
