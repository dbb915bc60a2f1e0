package io.basaltmq.common.config;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.lifecycle.StartupException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Every key that one kind of server knows: those it honours, refuses and ignores. */
public final class Schema {
  private final Map<String, Key<?>> honoured = new LinkedHashMap<>();
  private final Map<String, Unserved> unserved = new LinkedHashMap<>();
  private final Set<String> ignored;
  private final Set<String> names = new LinkedHashSet<>();

  /**
   * Refuses a name that is declared twice. {@code ignored} are RocketMQ's keys with no effect here.
   */
  public Schema(List<Key<?>> honoured, List<Unserved> unserved, Collection<String> ignored) {
    honoured.forEach(key -> this.honoured.put(declare(key.name()), key));
    unserved.forEach(key -> this.unserved.put(declare(key.name()), key));
    ignored.forEach(this::declare);
    this.ignored = new TreeSet<>(ignored);
  }

  @CanIgnoreReturnValue
  private String declare(String name) {
    checkArgument(names.add(name), "%s is declared twice", name);
    return name;
  }

  /**
   * Checks the settings. Of two with one name the later counts, so overrides go last.
   *
   * @throws StartupException with a line for each setting that is unreadable or asks for what we
   *     lack
   */
  public Config resolve(List<Setting> settings) {
    Map<String, Setting> latest = new LinkedHashMap<>();
    settings.forEach(setting -> latest.put(setting.name(), setting));

    Map<Key<?>, Object> values = new HashMap<>();
    List<String> errors = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    List<String> withoutEffect = new ArrayList<>();
    for (Setting setting : latest.values()) {
      Key<?> key = honoured.get(setting.name());
      Unserved lacking = unserved.get(setting.name());
      if (key != null) {
        try {
          values.put(key, key.type().parser().apply(setting.value()));
        } catch (IllegalArgumentException e) {
          errors.add(
              "%s: %s: expected %s, found \"%s\""
                  .formatted(setting.origin(), key, key.type().expected(), setting.value()));
        }
      } else if (lacking != null) {
        if (!lacking.allows(setting.value())) {
          errors.add(
              "%s: %s=%s is not supported: BasaltMQ does not have %s. Expected %s."
                  .formatted(
                      setting.origin(),
                      setting.name(),
                      setting.value(),
                      lacking.feature(),
                      lacking.allowed()));
        }
      } else if (ignored.contains(setting.name())) {
        withoutEffect.add(setting.name());
      } else {
        warnings.add(
            "%s: unknown key \"%s\" is ignored%s"
                .formatted(
                    setting.origin(),
                    setting.name(),
                    Spelling.nearest(setting.name(), names)
                        .map(name -> "; did you mean " + name + "?")
                        .orElse("")));
      }
    }
    if (!errors.isEmpty()) {
      throw new StartupException(String.join("\n", errors));
    }
    if (!withoutEffect.isEmpty()) {
      warnings.add(
          "RocketMQ keys that mean nothing here are ignored: " + String.join(", ", withoutEffect));
    }
    return new Config(List.copyOf(honoured.values()), values, warnings);
  }

  /** The reference for these keys, under third-level headings. */
  public String markdown() {
    return """
        ### Honoured

        | Key | Default | Value | Meaning |
        | --- | --- | --- | --- |
        %s

        ### Refused

        Any other value of these keys asks for something that BasaltMQ lacks, and stops the start.

        | Key | Accepted | Otherwise asks for |
        | --- | --- | --- |
        %s

        ### Ignored

        These RocketMQ keys have no effect. Those that a file sets are listed once at start.

        %s
        """
        .formatted(
            honoured.values().stream().map(Key::markdownRow).collect(Collectors.joining("\n")),
            unserved.values().stream()
                .map(
                    key -> "| `%s` | %s | %s |".formatted(key.name(), key.allowed(), key.feature()))
                .collect(Collectors.joining("\n")),
            ignored.stream().map(name -> "`" + name + "`").collect(Collectors.joining(", ")));
  }
}
