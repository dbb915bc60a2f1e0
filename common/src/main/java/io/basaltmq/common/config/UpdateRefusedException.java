package io.basaltmq.common.config;

/** An update of the config has changed nothing. The message names the key at fault. */
public final class UpdateRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean forbidden;

  UpdateRefusedException(String message, boolean forbidden) {
    super(message, null, false, false);
    this.forbidden = forbidden;
  }

  /** Whether the key may not be set at all, rather than not to this. */
  public boolean isForbidden() {
    return forbidden;
  }
}
