package io.basaltmq.store.file.view;

import java.io.IOException;

/**
 * An index's files could be read, and what they hold cannot be used. Only that is cause to rebuild
 * one: after any other failure it may be whole.
 */
public final class UnusableIndexException extends IOException {
  private static final long serialVersionUID = 1;

  public UnusableIndexException(String message) {
    super(message);
  }
}
