package io.basaltmq.common.config;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The checked settings of one server. */
public final class Config {
  private final List<Key<?>> keys;
  private final Map<Key<?>, Object> values;
  private final List<String> warnings;

  Config(List<Key<?>> keys, Map<Key<?>, Object> values, List<String> warnings) {
    this.keys = keys;
    this.values = new ConcurrentHashMap<>(values);
    this.warnings = List.copyOf(warnings);
  }

  @SuppressWarnings("unchecked") // A key's value comes only from its own parser or default.
  public <T> T get(Key<T> key) {
    Object value = values.get(key);
    if (value == null) {
      checkArgument(keys.contains(key), "%s is not a key of this server", key);
      value = key.defaultIn(this);
      values.put(key, value);
    }
    return (T) value;
  }

  /** The key's value at each call, for a part that should follow it without seeing the rest. */
  public <T> Supplier<T> live(Key<T> key) {
    return () -> get(key);
  }

  /** What the operator should be told about settings that have no effect. */
  public List<String> warnings() {
    return warnings;
  }

  /** The chosen keys as {@code name=value} lines, with the values in force. */
  public List<String> lines(Predicate<Key<?>> chosen) {
    return keys.stream().filter(chosen).map(this::line).toList();
  }

  private <T> String line(Key<T> key) {
    return key.name() + "=" + key.type().printer().apply(get(key));
  }
}
