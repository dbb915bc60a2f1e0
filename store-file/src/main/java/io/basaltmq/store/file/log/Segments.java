package io.basaltmq.store.file.log;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.common.lifecycle.OwnerOnly;
import io.basaltmq.common.lifecycle.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The log's directory: an unbroken row of equal segments, never empty while it is open. */
final class Segments implements AutoCloseable {
  private final Path directory;
  private final int segmentBytes;
  private volatile ImmutableList<Segment> row = ImmutableList.of();

  private Segments(Path directory, int segmentBytes) {
    this.directory = directory;
    this.segmentBytes = segmentBytes;
  }

  static Segments open(Path directory, int segmentBytes, long knownDurable) throws IOException {
    DurableFiles.createDirectory(directory);
    var segments = new Segments(directory, segmentBytes);
    List<Long> starts = LogFiles.startsIn(directory);
    segments.check(starts, knownDurable);
    try (var opened = new CloseStack()) {
      opened.push(segments);
      for (long start : starts.isEmpty() ? List.of(0L) : starts) {
        segments.add(start);
      }
      DurableFiles.syncDirectory(directory);
      opened.release();
    }
    return segments;
  }

  private void check(List<Long> starts, long knownDurable) throws IOException {
    for (int i = 0; i < starts.size(); i++) {
      long start = starts.get(i);
      long length = Files.size(pathOf(start));
      // A crash can leave short the active segment, the spare, and any other that was never synced.
      boolean mayBeShort = i >= starts.size() - 2 || (length == 0 && start >= knownDurable);
      if (length > segmentBytes
          || (length < segmentBytes && !mayBeShort)
          || start % segmentBytes != 0) {
        throw new StartupException(
            "%s has %d bytes, which does not fit mappedFileSizeCommitLog=%d. A store keeps the segment size that it was created with. If that is its size, the file is damaged. %s"
                .formatted(pathOf(start), length, segmentBytes, Damage.REMEDY));
      }
    }
    for (int i = 1; i < starts.size(); i++) {
      long expected = starts.get(i - 1) + segmentBytes;
      if (starts.get(i) != expected) {
        throw new StartupException(
            "%s is missing from the commit log. %s".formatted(pathOf(expected), Damage.REMEDY));
      }
    }
  }

  int segmentBytes() {
    return segmentBytes;
  }

  List<Segment> all() {
    return row;
  }

  long start() {
    return row.get(0).start();
  }

  long end() {
    List<Segment> now = row;
    return now.get(now.size() - 1).end();
  }

  @Nullable Segment find(long logOffset) {
    List<Segment> now = row;
    if (now.isEmpty() || logOffset < now.get(0).start()) {
      return null;
    }
    long index = (logOffset - now.get(0).start()) / segmentBytes;
    return index < now.size() ? now.get((int) index) : null;
  }

  /** The segment that holds the offset, which is created if it lies past the last. */
  @CanIgnoreReturnValue
  Segment reach(long logOffset) throws IOException {
    Segment segment = find(logOffset);
    return segment != null ? segment : extendTo(logOffset);
  }

  private synchronized Segment extendTo(long logOffset) throws IOException {
    while (end() <= logOffset) {
      // The name is durable before any record goes in.
      Path path = pathOf(end());
      Files.newByteChannel(path, Set.of(CREATE, WRITE, TRUNCATE_EXISTING), OwnerOnly.FILE).close();
      DurableFiles.syncDirectory(directory);
      add(end());
    }
    return requireNonNull(find(logOffset));
  }

  /** Removes everything from this offset on. */
  synchronized void truncate(long logOffset) throws IOException {
    Segment kept = reach(logOffset);
    deleteUnfinished();
    while (end() > kept.end()) {
      Segment last = row.get(row.size() - 1);
      row = row.subList(0, row.size() - 1);
      try {
        deleteFile(last);
      } finally {
        last.release();
      }
    }
    kept.eraseFrom(logOffset);
  }

  /** Deletes every segment, none of which may hold a record, for one that starts at this offset. */
  synchronized void replaceWith(long start) throws IOException {
    deleteUnfinished();
    for (Segment segment : row.reverse()) {
      Files.deleteIfExists(segment.path());
    }
    DurableFiles.syncDirectory(directory);
    List<Segment> old = row;
    row = ImmutableList.of(Segment.open(pathOf(start), start, segmentBytes));
    DurableFiles.syncDirectory(directory);
    for (Segment segment : old) {
      segment.endWriting();
      segment.release();
    }
  }

  /**
   * A failed {@link #extendTo} can leave a file past the row, which must go before its neighbour.
   */
  private void deleteUnfinished() throws IOException {
    if (Files.isRegularFile(pathOf(end()))) {
      Files.delete(pathOf(end()));
      DurableFiles.syncDirectory(directory);
    }
  }

  /** Deletes the segments that end at or before this offset. */
  void deleteBelow(long logOffset) throws IOException {
    while (row.get(0).end() <= logOffset) {
      // Outside the lock: freeing a large file is slow, and the writer may need a new one.
      // It leaves the row last, or a failure would let the next round delete around it.
      Segment first = row.get(0);
      deleteFile(first);
      removeFirst();
      first.release();
    }
  }

  private synchronized void removeFirst() {
    row = ImmutableList.copyOf(row.subList(1, row.size()));
  }

  /** Each deletion is durable before the next, so that a crash leaves no gap. */
  private void deleteFile(Segment segment) throws IOException {
    segment.endWriting();
    Files.deleteIfExists(segment.path());
    DurableFiles.syncDirectory(directory);
  }

  private void add(long start) throws IOException {
    Segment segment = Segment.open(pathOf(start), start, segmentBytes);
    row = ImmutableList.<Segment>builder().addAll(row).add(segment).build();
  }

  private Path pathOf(long start) {
    return directory.resolve(LogFiles.nameOf(start));
  }

  @Override
  public synchronized void close() throws IOException {
    List<Segment> closing = row;
    row = ImmutableList.of();
    for (Segment segment : closing) {
      segment.release();
      segment.endWriting();
    }
  }
}
