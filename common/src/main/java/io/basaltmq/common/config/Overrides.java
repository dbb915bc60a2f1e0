package io.basaltmq.common.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.basaltmq.common.lifecycle.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Updates that the operator's file could not take, in a file of the server's own. Each remembers
 * what the operator's file said at the time, and lapses when that changes: the later edit wins.
 */
final class Overrides {
  private static final String REPLACED_SUFFIX = ".replaces";
  private static final String HEADER =
      "# Updates that the server's own config file could not take. Delete this file to undo them.\n";

  private Overrides() {}

  /** The updates that still count, given the settings in the operator's file. */
  static Map<String, Setting> read(Path file, List<Setting> operators) {
    Map<String, Setting> stored =
        Files.exists(file) ? Setting.byName(ConfigFile.read(file)) : Map.of();
    Map<String, Setting> theirs = Setting.byName(operators);
    return new LinkedHashMap<>(
        Maps.filterKeys(
            stored,
            name ->
                !name.endsWith(REPLACED_SUFFIX)
                    && valueIn(stored, name + REPLACED_SUFFIX).equals(valueIn(theirs, name))));
  }

  static void write(Path file, Collection<Setting> updates, List<Setting> operators)
      throws IOException {
    if (updates.isEmpty()) {
      if (Files.deleteIfExists(file)) {
        DurableFiles.syncDirectory(requireNonNull(file.toAbsolutePath().getParent()));
      }
      return;
    }
    Map<String, Setting> theirs = Setting.byName(operators);
    var text = new StringBuilder(HEADER);
    for (Setting update : updates) {
      text.append(update.name()).append('=').append(ConfigText.escape(update.value())).append('\n');
      String replaced = ConfigText.escape(valueIn(theirs, update.name()));
      text.append(update.name()).append(REPLACED_SUFFIX).append('=').append(replaced).append('\n');
    }
    DurableFiles.replace(file, text.toString().getBytes(UTF_8));
  }

  private static String valueIn(Map<String, Setting> settings, String name) {
    Setting setting = settings.get(name);
    return setting == null ? "" : setting.value();
  }
}
