package io.basaltmq.cli;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What tests do to directories. */
final class Trees {
  private Trees() {}

  /** Copies all but RocksDB's library, which is large. */
  static Path copy(Path from, Path to) throws IOException {
    for (Path entry : entries(from)) {
      Files.copy(entry, to.resolve(from.relativize(entry).toString()));
    }
    return to;
  }

  /** Each entry's size and time of change. */
  static Map<Path, String> fingerprint(Path root) throws IOException {
    Map<Path, String> prints = new TreeMap<>();
    for (Path entry : entries(root)) {
      prints.put(entry, Files.size(entry) + " " + Files.getLastModifiedTime(entry));
    }
    return prints;
  }

  static void flipByte(Path file, long position) throws IOException {
    try (var out = new RandomAccessFile(file.toFile(), "rw")) {
      out.seek(position);
      int old = out.read();
      out.seek(position);
      out.write(~old);
    }
  }

  static void overwrite(Path file, long position, byte[] bytes) throws IOException {
    try (var out = new RandomAccessFile(file.toFile(), "rw")) {
      out.seek(position);
      out.write(bytes);
    }
  }

  private static List<Path> entries(Path root) throws IOException {
    try (Stream<Path> tree = Files.walk(root)) {
      return tree.filter(entry -> !entry.startsWith(root.resolve("basalt-native"))).toList();
    }
  }
}
