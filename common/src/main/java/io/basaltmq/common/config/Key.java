package io.basaltmq.common.config;

import java.util.Optional;
import java.util.function.Function;

/** A setting, declared once: RocketMQ's name for it, its type, its default and its text. */
public final class Key<T> {
  /** What an update over the network may do. */
  private enum Reach {
    NONE,
    AT_RESTART,
    AT_ONCE
  }

  private final String name;
  private final ValueType<T> type;
  private final Function<Config, T> fallback;
  private final String fallbackText;
  private final String doc;
  private final boolean important;
  private final Reach reach;
  private final Function<T, Optional<String>> updateCheck;

  private Key(
      String name,
      ValueType<T> type,
      Function<Config, T> fallback,
      String fallbackText,
      String doc,
      boolean important,
      Reach reach,
      Function<T, Optional<String>> updateCheck) {
    this.name = name;
    this.type = type;
    this.fallback = fallback;
    this.fallbackText = fallbackText;
    this.doc = doc;
    this.important = important;
    this.reach = reach;
    this.updateCheck = updateCheck;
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
        false,
        Reach.NONE,
        unchecked -> Optional.empty());
  }

  /** A key whose default depends on the machine or on other keys, as {@code described} says. */
  public static <T> Key<T> derived(
      String name, ValueType<T> type, String described, Function<Config, T> byDefault, String doc) {
    return new Key<>(
        name, type, byDefault, described, doc, false, Reach.NONE, unchecked -> Optional.empty());
  }

  /** This key, marked as one of the few that a launcher's {@code -m} prints. */
  public Key<T> important() {
    return new Key<>(name, type, fallback, fallbackText, doc, true, reach, updateCheck);
  }

  /** This key, which may be read and set over the network, and then applies after a restart. */
  public Key<T> settable() {
    return new Key<>(
        name, type, fallback, fallbackText, doc, important, Reach.AT_RESTART, updateCheck);
  }

  /** This key, which may be read and set over the network, and whose readers ask each time. */
  public Key<T> dynamic() {
    return new Key<>(
        name, type, fallback, fallbackText, doc, important, Reach.AT_ONCE, updateCheck);
  }

  /**
   * This key, with a further check of a value that comes over the network. It names the problem.
   */
  public Key<T> checkedBy(Function<T, Optional<String>> check) {
    return new Key<>(name, type, fallback, fallbackText, doc, important, reach, check);
  }

  /** The text must be readable. */
  Optional<String> problemWithUpdate(String text) {
    return updateCheck.apply(type.parser().apply(text));
  }

  boolean isRemote() {
    return reach != Reach.NONE;
  }

  boolean isLive() {
    return reach == Reach.AT_ONCE;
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
    String update =
        switch (reach) {
          case NONE -> "never";
          case AT_RESTART -> "at restart";
          case AT_ONCE -> "at once";
        };
    return "| `%s` | %s | %s | %s | %s |"
        .formatted(name, fallbackText, type.expected().replace("|", "\\|"), update, doc);
  }

  @Override
  public String toString() {
    return name;
  }
}
