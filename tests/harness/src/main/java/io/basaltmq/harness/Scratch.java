package io.basaltmq.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A temporary directory that stands in for a server's user home, and is deleted when closed. */
public record Scratch(Path path) implements AutoCloseable {

  /** A new directory under {@code java.io.tmpdir}. */
  public static Scratch create() {
    return createIn(Path.of(System.getProperty("java.io.tmpdir")));
  }

  public static Scratch createIn(Path parent) {
    try {
      Path absolute = Files.createDirectories(parent).toAbsolutePath();
      return new Scratch(Files.createTempDirectory(absolute, "basaltmq-"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Keeps a JVM's files in here, with the native libraries that a killed one leaves behind. */
  public List<String> jvmFlags() {
    return List.of("-Duser.home=" + path, "-Djava.io.tmpdir=" + path);
  }

  public static void deleteTree(Path root) {
    if (Files.notExists(root)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(root)) {
      for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(entry);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    deleteTree(path);
  }
}
