package io.basaltmq.common.config;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A RocketMQ key that can ask for something we lack.
 *
 * @param harmless the values, in any letter case, that ask for nothing
 * @param feature what any other value asks for
 */
public record Unserved(String name, List<String> harmless, String feature) {
  public static Unserved unless(String name, String harmless, String feature) {
    return new Unserved(name, List.of(harmless), feature);
  }

  /** A switch that must stay off. */
  public static Unserved whenOn(String name, String feature) {
    return unless(name, "false", feature);
  }

  /** A key that must stay empty. */
  public static Unserved whenSet(String name, String feature) {
    return unless(name, "", feature);
  }

  boolean allows(String value) {
    return harmless.stream().anyMatch(value::equalsIgnoreCase);
  }

  String allowed() {
    return harmless.stream()
        .map(value -> value.isEmpty() ? "empty" : value)
        .collect(Collectors.joining(" or "));
  }
}
