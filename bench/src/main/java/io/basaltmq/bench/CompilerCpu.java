package io.basaltmq.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The CPU time of a JVM's compiler threads, from Linux's {@code /proc}. Unlike the JVM's own
 * counters this needs nothing from the broker, and sees a long compilation before it ends.
 */
final class CompilerCpu implements Supplier<Duration> {
  /** The thread's name is cut to 15 characters. User and system time are fields 14 and 15. */
  private static final Pattern COMPILER_STAT =
      Pattern.compile("\\d+ \\((?:C[12] Compiler|JVMCI)[^)]*\\)(?: \\S+){11} (\\d+) (\\d+) ");

  private static final Duration TICK = Duration.ofMillis(10);

  private final Path tasks;

  /** The JVM retires idle compiler threads, and their time must stay in the sum. */
  private final Map<Path, Long> ticksByThread = new HashMap<>();

  CompilerCpu(Path tasks) {
    this.tasks = tasks;
  }

  static CompilerCpu of(long pid) {
    return new CompilerCpu(Path.of("/proc", String.valueOf(pid), "task"));
  }

  @Override
  public Duration get() {
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(tasks)) {
      for (Path thread : threads) {
        Matcher stat = COMPILER_STAT.matcher(statOf(thread));
        if (stat.lookingAt()) {
          ticksByThread.put(thread, Long.parseLong(stat.group(1)) + Long.parseLong(stat.group(2)));
        }
      }
    } catch (IOException e) {
      throw new BenchFailure("Cannot watch the broker's JIT, which takes Linux's /proc: %s", e);
    }
    if (ticksByThread.isEmpty()) {
      throw new BenchFailure("Found no JIT compiler thread in %s.", tasks);
    }
    return TICK.multipliedBy(ticksByThread.values().stream().mapToLong(Long::longValue).sum());
  }

  private static String statOf(Path thread) {
    try {
      return Files.readString(thread.resolve("stat"), ISO_8859_1);
    } catch (IOException threadHasEnded) {
      return "";
    }
  }
}
