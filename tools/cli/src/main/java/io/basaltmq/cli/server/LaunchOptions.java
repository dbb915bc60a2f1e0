package io.basaltmq.cli.server;

import io.basaltmq.cli.text.HelpOption;
import io.basaltmq.cli.text.Terminal;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.config.Schema;
import io.basaltmq.common.config.Setting;
import io.basaltmq.common.config.StockReading;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that the three launchers share with RocketMQ's. */
final class LaunchOptions {
  @Option(
      names = {"-c", "--configFile"},
      paramLabel = "FILE",
      description = "Read settings from this properties file.")
  @Nullable Path file;

  @Option(
      names = {"-p", "--printConfigItem"},
      description = "Print every setting, and exit.")
  boolean printAll;

  @Option(
      names = {"-m", "--printImportantConfig"},
      description = "Print the main settings, and exit.")
  boolean printImportant;

  @Mixin HelpOption help = new HelpOption();

  /** Many start scripts end in {@code autoCreateTopicEnable=true}, which RocketMQ never reads. */
  @Parameters(hidden = true)
  List<String> strays = new ArrayList<>();

  private final List<String> warnings = new ArrayList<>();

  /** Reads the config, and says at once where RocketMQ would read it otherwise. */
  Config load(Schema schema, List<Setting> weaker, List<Setting> stronger, Terminal terminal) {
    Config config = schema.load(weaker, Optional.ofNullable(file), stronger);
    noteDifferences(config, terminal);
    warnings.addAll(config.warnings());
    StockFlags.ofThisProcess().warning(schema).ifPresent(warnings::add);
    for (String stray : strays) {
      warnings.add(
          "the argument \"%s\" is ignored, as it is by RocketMQ; settings go in the -c file"
              .formatted(stray));
    }
    return config;
  }

  static void noteDifferences(Config config, Terminal terminal) {
    for (String note :
        config.file().map(read -> StockReading.compare(config, read)).orElse(List.of())) {
      terminal.err().println("Note: " + note);
    }
  }

  /** Of what was loaded. */
  List<String> warnings() {
    return warnings;
  }

  boolean onlyPrint() {
    return printAll || printImportant;
  }

  void print(Config config, Terminal terminal) {
    warnings.forEach(terminal::warn);
    config.lines(key -> printAll || key.isImportant()).forEach(terminal.out()::println);
  }
}
