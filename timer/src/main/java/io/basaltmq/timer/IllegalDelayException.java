package io.basaltmq.timer;

/** A message asks for a delay that it cannot have. The message says why. */
public final class IllegalDelayException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean timersForbidden;

  IllegalDelayException(String message, boolean timersForbidden) {
    super(message, null, false, false);
    this.timersForbidden = timersForbidden;
  }

  /** Whether the broker's settings allow no such delay at all, rather than not this one. */
  public boolean timersForbidden() {
    return timersForbidden;
  }
}
