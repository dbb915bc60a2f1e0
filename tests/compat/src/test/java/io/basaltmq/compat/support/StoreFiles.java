package io.basaltmq.compat.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/** A broker's store directory, for tests that look into it or damage it. */
public record StoreFiles(Path root) {
  public static StoreFiles of(Server broker) {
    return new StoreFiles(broker.storeDirectory());
  }

  /** The commit log's files, oldest first. */
  public List<Path> segments() throws IOException {
    return list(root.resolve("commitlog")).stream()
        .filter(file -> file.getFileName().toString().matches("\\d{20}"))
        .toList();
  }

  /** How many segments retention has taken from a log of small segments. */
  public long smallSegmentsDeleted() throws IOException {
    return Long.parseLong(segments().get(0).getFileName().toString()) / Specs.SMALL_SEGMENT_BYTES;
  }

  /** The file that holds the offset, in a log of small segments. */
  public Path segmentAt(long logOffset) {
    long base = logOffset - logOffset % Specs.SMALL_SEGMENT_BYTES;
    return root.resolve("commitlog").resolve("%020d".formatted(base));
  }

  public void overwrite(long logOffset, byte[] bytes) throws IOException {
    try (var file = new RandomAccessFile(segmentAt(logOffset).toFile(), "rw")) {
      file.seek(logOffset % Specs.SMALL_SEGMENT_BYTES);
      file.write(bytes);
    }
  }

  public void deleteAllButLogAndConfig() throws IOException {
    List<Path> rebuildable =
        list(root).stream()
            .filter(entry -> !entry.endsWith("commitlog") && !entry.endsWith("config"))
            .toList();
    assertThat(rebuildable).anyMatch(Files::isDirectory);
    rebuildable.forEach(Scratch::deleteTree);
  }

  /** Every entry's name, and each file's size and checksum. */
  public Map<Path, String> fingerprint() throws IOException {
    Map<Path, String> entries = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(root)) {
      for (Path entry : tree.toList()) {
        entries.put(root.relativize(entry), Files.isDirectory(entry) ? "directory" : sum(entry));
      }
    }
    return entries;
  }

  private static String sum(Path file) throws IOException {
    try (var input = new CheckedInputStream(Files.newInputStream(file), new CRC32())) {
      long size = input.transferTo(OutputStream.nullOutputStream());
      return size + " bytes, CRC " + input.getChecksum().getValue();
    }
  }

  private static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    }
  }
}
