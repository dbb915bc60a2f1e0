package io.basaltmq.common.config;

import java.util.function.Function;

/** A setting, declared once: RocketMQ's name for it, its type, its default and its text. */
public final class Key<T> {
  private final String name;
  private final ValueType<T> type;
  private final Function<Config, T> fallback;
  private final String fallbackText;
  private final String doc;
  private final boolean important;

  private Key(
      String name,
      ValueType<T> type,
      Function<Config, T> fallback,
      String fallbackText,
      String doc,
      boolean important) {
    this.name = name;
    this.type = type;
    this.fallback = fallback;
    this.fallbackText = fallbackText;
    this.doc = doc;
    this.important = important;
  }

  /** A key whose default is written as it would be in a file. */
  public static <T> Key<T> of(String name, ValueType<T> type, String byDefault, String doc) {
    T value = type.parser().apply(byDefault);
    return new Key<>(
        name,
        type,
        config -> value,
        byDefault.isEmpty() ? "none" : "`" + byDefault + "`",
        doc,
        false);
  }

  /** A key whose default depends on the machine or on other keys, as {@code described} says. */
  public static <T> Key<T> derived(
      String name, ValueType<T> type, String described, Function<Config, T> byDefault, String doc) {
    return new Key<>(name, type, byDefault, described, doc, false);
  }

  /** This key, marked as one of the few that a launcher's {@code -m} prints. */
  public Key<T> important() {
    return new Key<>(name, type, fallback, fallbackText, doc, true);
  }

  public String name() {
    return name;
  }

  public boolean isImportant() {
    return important;
  }

  ValueType<T> type() {
    return type;
  }

  T defaultIn(Config config) {
    return fallback.apply(config);
  }

  String markdownRow() {
    return "| `%s` | %s | %s | %s |"
        .formatted(name, fallbackText, type.expected().replace("|", "\\|"), doc);
  }

  @Override
  public String toString() {
    return name;
  }
}
