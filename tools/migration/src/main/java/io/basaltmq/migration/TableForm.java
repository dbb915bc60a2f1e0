package io.basaltmq.migration;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/** Where RocketMQ keeps topics, groups and consumer offsets. */
public enum TableForm {
  JSON("config/topics.json"),
  SEPARATE_DATABASES("config/topics"),
  ONE_DATABASE("config/metadata"),
  VERSION_2("config/rdb");

  private final String path;

  TableForm(String path) {
    this.path = path;
  }

  /** The one that RocketMQ uses under these settings. */
  public static TableForm chosenBy(Function<String, Optional<String>> settings) {
    BiPredicate<String, String> isSet =
        (name, value) -> settings.apply(name).filter(value::equalsIgnoreCase).isPresent();
    if (isSet.test("configManagerVersion", "v2")) {
      return VERSION_2;
    }
    if (!isSet.test("storeType", "defaultRocksDB")) {
      return JSON;
    }
    return isSet.test("useSingleRocksDBForAllConfigs", "true") ? ONE_DATABASE : SEPARATE_DATABASES;
  }

  /** This one, unless the store has only another. */
  TableForm foundIn(Path root) {
    return Stream.concat(Stream.of(this), Stream.of(values()))
        .filter(form -> form.existsIn(root))
        .findFirst()
        .orElse(JSON);
  }

  Path pathIn(Path root) {
    return root.resolve(path);
  }

  private boolean existsIn(Path root) {
    return Files.exists(pathIn(root)) || Files.exists(root.resolve(path + ".bak"));
  }
}
