package io.basaltmq.store.rocksdb.backup;

import io.basaltmq.store.file.log.LogFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** An unbroken copy of a stretch of the log, which grows at its end. Its last file is short. */
final class LogCopy implements AutoCloseable {
  private final LogFiles files;
  private final NavigableMap<Long, Checksum> checksums = new TreeMap<>();
  private @Nullable CheckedFile open;
  private long start;
  private long end;

  LogCopy(LogFiles files) {
    this.files = files;
  }

  long start() {
    return start;
  }

  long end() {
    return end;
  }

  void append(byte[] piece) throws IOException {
    if (files.startOf(end + piece.length - 1) != files.startOf(end)) {
      throw new IOException(
          "The broker sent a piece of the log that passes the end of its segment.");
    }
    if (open == null) {
      open = new CheckedFile(files.fileOf(end));
      checksums.put(end, open.getChecksum());
    }
    open.write(piece);
    end += piece.length;
    if (end == files.startOf(end)) {
      close();
    }
  }

  /** Drops the segments below this one. If the copy had not reached it, it goes on from there. */
  void startAt(long segmentStart) throws IOException {
    if (segmentStart > end) {
      close();
      end = segmentStart;
    }
    Map<Long, Checksum> dropped = checksums.headMap(segmentStart);
    for (long name : dropped.keySet()) {
      Files.delete(files.fileOf(name));
    }
    dropped.clear();
    start = segmentStart;
  }

  /** By the files' names. */
  Map<String, Long> checksums() {
    Map<String, Long> byName = new TreeMap<>();
    checksums.forEach((name, checksum) -> byName.put(LogFiles.nameOf(name), checksum.getValue()));
    return byName;
  }

  @Override
  public void close() throws IOException {
    CheckedFile closing = open;
    open = null;
    if (closing != null) {
      closing.close();
    }
  }
}
