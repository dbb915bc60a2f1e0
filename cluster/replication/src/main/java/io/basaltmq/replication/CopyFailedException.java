package io.basaltmq.replication;

import java.io.IOException;

/** The connection works, but what it brought could not be appended. */
final class CopyFailedException extends IOException {
  private static final long serialVersionUID = 1L;

  CopyFailedException(IOException cause) {
    super(cause.getMessage(), cause);
  }
}
