package io.basaltmq.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs Jazzer on each target. Its corpus, log and findings stay in {@code target/fuzz}. */
@EnabledIfSystemProperty(named = "fuzz.seconds", matches = "\\d+")
class GuidedFuzzTest {
  private static final Pattern EXECUTIONS = Pattern.compile("number_of_executed_units: (\\d+)");

  static Iterable<String> names() {
    String chosen = System.getProperty("fuzz.targets");
    return chosen == null ? Targets.BY_NAME.keySet() : Splitter.on(',').split(chosen);
  }

  @ParameterizedTest
  @MethodSource("names")
  void jazzerFindsNoFault(String name) throws IOException, InterruptedException {
    assertThat(Targets.BY_NAME).containsKey(name);
    Path directory = Path.of("target", "fuzz", name).toAbsolutePath();
    Path corpus = Files.createDirectories(directory.resolve("corpus"));
    List<byte[]> seeds = Targets.BY_NAME.get(name).get().seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }

    Path log = directory.resolve("log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:-OmitStackTraceInFastThrow",
                "-D%s=%s".formatted(JazzerEntry.TARGET_PROPERTY, name),
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + JazzerEntry.class.getName(),
                "--instrumentation_includes=io.basaltmq.**",
                "--custom_hook_includes=io.basaltmq.**",
                "-max_total_time=" + Integer.getInteger("fuzz.seconds"),
                "-max_len=4096",
                "-timeout=20",
                "-print_final_stats=1",
                corpus.toString())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor()).as("Jazzer's exit status: see %s", log).isZero();
    } finally {
      jazzer.destroyForcibly();
    }

    Matcher executions = EXECUTIONS.matcher(Files.readString(log, ISO_8859_1));
    assertThat(executions.find()).as("a count of executions in %s", log).isTrue();
    System.out.printf("%s: %s executions%n", name, executions.group(1));
  }
}
