package io.basaltmq.broker.core.admin;

import com.google.common.base.Splitter;
import io.basaltmq.common.refusal.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** RocketMQ's topic attributes, and its form of changing them: {@code +key=value,-key}. */
public final class TopicAttributes {
  /** The values that ask for nothing that we lack. */
  private static final Map<String, Set<String>> SERVED =
      Map.of(
          "message.type", Set.of("UNSPECIFIED", "NORMAL", "FIFO", "DELAY", "TRANSACTION", "MIXED"),
          "queue.type", Set.of("SimpleCQ"),
          "cleanup.policy", Set.of("DELETE"),
          "reserve.time", Set.of("-1"),
          "lite.topic.expiration", Set.of("-1"));

  private TopicAttributes() {}

  /** The changes by their signed keys. */
  public static Map<String, String> changesIn(String text) {
    Map<String, String> changes = new LinkedHashMap<>();
    for (String change : Splitter.on(',').omitEmptyStrings().split(text)) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(change);
      if (!change.startsWith(parts.size() == 2 ? "+" : "-")) {
        throw Refusal.invalid("the attribute change \"%s\" is neither +key=value nor -key", change);
      }
      changes.put(parts.get(0), parts.size() == 2 ? parts.get(1) : "");
    }
    return changes;
  }

  /** A key without a sign, as in exported settings, is set. */
  public static Map<String, String> changed(
      Map<String, String> before, Map<String, String> changes) {
    Map<String, String> after = new TreeMap<>(before);
    changes.forEach(
        (signed, value) -> {
          String key =
              signed.startsWith("+") || signed.startsWith("-") ? signed.substring(1) : signed;
          if (!signed.startsWith("-")) {
            check(key, value);
            after.put(key, value);
          } else if (after.remove(key) == null) {
            throw Refusal.invalid("the topic has no attribute \"%s\" to remove", key);
          }
        });
    return after;
  }

  private static void check(String key, String value) {
    Set<String> served = SERVED.get(key);
    if (served == null) {
      throw Refusal.invalid("there is no topic attribute \"%s\"", key);
    }
    if (!served.contains(value)) {
      throw Refusal.unsupported(
          "the topic attribute %s=%s (expected one of %s)"
              .formatted(key, value, new TreeSet<>(served)));
    }
  }
}
