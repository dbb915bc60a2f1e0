package io.basaltmq.broker.admin;

import com.google.common.base.Splitter;
import io.basaltmq.remoting.protocol.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** RocketMQ's topic attributes, and its form of changing them: {@code +key=value,-key}. */
final class TopicAttributes {
  /** The values that ask for nothing that we lack. */
  private static final Map<String, Set<String>> SERVED =
      Map.of(
          "message.type", Set.of("UNSPECIFIED", "NORMAL", "FIFO", "DELAY", "TRANSACTION", "MIXED"),
          "queue.type", Set.of("SimpleCQ"),
          "cleanup.policy", Set.of("DELETE"),
          "reserve.time", Set.of("-1"),
          "lite.topic.expiration", Set.of("-1"));

  private TopicAttributes() {}

  static Map<String, String> changed(Map<String, String> before, String changes) {
    Map<String, String> after = new TreeMap<>(before);
    for (String change : Splitter.on(',').omitEmptyStrings().split(changes)) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(change.substring(1));
      String key = parts.get(0);
      if (change.startsWith("+") && parts.size() == 2) {
        check(key, parts.get(1));
        after.put(key, parts.get(1));
      } else if (!change.startsWith("-") || parts.size() != 1) {
        throw Refusal.invalid("the attribute change \"%s\" is neither +key=value nor -key", change);
      } else if (after.remove(key) == null) {
        throw Refusal.invalid("the topic has no attribute \"%s\" to remove", key);
      }
    }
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
