package io.basaltmq.common.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * What a server's config offers over the network, beyond what each {@link Key} says of itself.
 *
 * @param localNames ignored keys that hold a path, a class or a credential, and so cannot be set
 * @param overridesFile where updates are kept when the operator's file cannot take them
 */
public record RemoteAccess(Set<String> localNames, Function<Config, Path> overridesFile) {
  /** A server that lists this key lets the operator forbid more. */
  public static final Key<List<String>> FORBIDDEN =
      Key.of(
          "configBlackList",
          new ValueType<>(
              "key names, separated by ';'",
              text -> ValueType.items(text).toList(),
              names -> String.join(";", names)),
          "",
          "More keys that cannot be set over the network.");
}
