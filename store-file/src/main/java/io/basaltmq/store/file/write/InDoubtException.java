package io.basaltmq.store.file.write;

import java.io.IOException;

/** A change is in this broker's log, and a power cut or a failover may still take it back. */
public final class InDoubtException extends IOException {
  private static final long serialVersionUID = 1;

  public InDoubtException(String message) {
    super(message);
  }
}
