package io.basaltmq.broker.config;

/** The settings of the HTTP port. */
public final class ConsoleKeys {
  static final KeyList KEYS = new KeyList();

  private ConsoleKeys() {}
}
