package io.basaltmq.compat.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.metrics.Series;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Server;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a running broker uses, as Linux and {@code jcmd} tell it. */
record Vitals(Server server, int metricsPort) {
  private static final double MIB = 1 << 20;

  double anonymousMiB() {
    return find("RssAnon:\\s+(\\d+) kB", proc("status")) / 1024.0;
  }

  long threads() {
    return find("Threads:\\s+(\\d+)", proc("status"));
  }

  long mappings() {
    return proc("maps").lines().count();
  }

  long descriptors() {
    return Objects.requireNonNull(new File("/proc/" + server.pid() + "/fd").list()).length;
  }

  double heapLimitMiB() {
    return find("-XX:MaxHeapSize=(\\d+)", jcmd("VM.flags")) / MIB;
  }

  /** The classes of the live objects, largest first. It takes a full collection. */
  String histogram() {
    return jcmd("GC.class_histogram");
  }

  static double liveMiB(String histogram) {
    return find("Total\\s+\\d+\\s+(\\d+)", histogram) / MIB;
  }

  /** RocksDB's cache and write buffers, by its own count. */
  double rocksDbMiB() {
    return Series.scrape(metricsPort).sum("basalt_rocksdb_memory_bytes") / MIB;
  }

  /** The files under these directories of the store. */
  double diskMiB(String... directories) {
    return Stream.of(directories)
            .mapToLong(name -> bytes(server.storeDirectory().resolve(name).toFile()))
            .sum()
        / MIB;
  }

  /** A file that goes meanwhile counts as empty. */
  private static long bytes(File file) {
    File[] children = file.listFiles();
    return children == null ? file.length() : Stream.of(children).mapToLong(Vitals::bytes).sum();
  }

  private String proc(String name) {
    try {
      return Files.readString(Path.of("/proc/" + server.pid(), name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String jcmd(String command) {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try (var process =
        ChildProcess.start(
            new ProcessBuilder(jcmd, "" + server.pid(), command),
            server.home().resolve("jcmd.txt"))) {
      assertThat(process.awaitExit()).as(process::output).isZero();
      return process.output();
    }
  }

  private static long find(String number, String text) {
    Matcher matcher = Pattern.compile(number).matcher(text);
    assertThat(matcher.find()).as("%s in %s", number, text).isTrue();
    return Long.parseLong(matcher.group(1));
  }
}
