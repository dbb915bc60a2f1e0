package io.basaltmq.store.file.log;

import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.common.lifecycle.OwnerOnly;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** One file of the log. It stays mapped until the log and every reader have released it. */
final class Segment {
  /** Begins the unused end of a segment, after an int32 that says how long that is. */
  static final int BLANK_MAGIC = 0xCBD43194;

  static final int BLANK_BYTES = 2 * Integer.BYTES;

  private final Path path;
  private final long start;
  private final FileChannel file;

  /** A channel cannot make its file longer without writing to it. */
  private final RandomAccessFile length;

  private final MappedByteBuffer mapping;
  private final AtomicInteger holders = new AtomicInteger(1);

  private Segment(
      Path path, long start, FileChannel file, RandomAccessFile length, MappedByteBuffer mapping) {
    this.path = path;
    this.start = start;
    this.file = file;
    this.length = length;
    this.mapping = mapping;
  }

  /** Opens or creates the file, and extends it, sparsely, to its size. */
  static Segment open(Path path, long start, int size) throws IOException {
    try (var opened = new CloseStack()) {
      FileChannel file =
          opened.push(
              FileChannel.open(
                  path,
                  Set.of(
                      StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE),
                  OwnerOnly.FILE));
      RandomAccessFile length = opened.push(new RandomAccessFile(path.toFile(), "rw"));
      if (file.size() < size) {
        length.setLength(size);
      }
      var segment =
          new Segment(path, start, file, length, file.map(FileChannel.MapMode.READ_ONLY, 0, size));
      opened.release();
      return segment;
    }
  }

  Path path() {
    return path;
  }

  long start() {
    return start;
  }

  long end() {
    return start + mapping.capacity();
  }

  boolean holds(long logOffset) {
    return logOffset >= start && logOffset < end();
  }

  int positionOf(long logOffset) {
    return (int) (logOffset - start);
  }

  /** Shared by all threads, so only for absolute reads, and only while the segment is held. */
  ByteBuffer bytes() {
    return mapping;
  }

  boolean isCached(long logOffset, int bytes) {
    return mapping.slice(positionOf(logOffset), bytes).isLoaded();
  }

  boolean isBlankFrom(long logOffset) {
    int at = positionOf(logOffset);
    int rest = mapping.capacity() - at;
    return rest >= BLANK_BYTES
        && mapping.getInt(at + Integer.BYTES) == BLANK_MAGIC
        && mapping.getInt(at) == rest;
  }

  void write(ByteBuffer bytes, long logOffset) throws IOException {
    for (long at = positionOf(logOffset); bytes.hasRemaining(); ) {
      at += file.write(bytes, at);
    }
  }

  /** Writes what is there once more, so that the next sync takes it to the disk. */
  void rewrite(long from, long to) throws IOException {
    write(mapping.slice(positionOf(from), (int) (to - from)), from);
  }

  void sync() throws IOException {
    DurableFiles.sync(file, path);
  }

  /**
   * Zeroes the rest, so that what lay there is never taken for a record. It needs no free space.
   */
  void eraseFrom(long logOffset) throws IOException {
    file.truncate(positionOf(logOffset));
    length.setLength(mapping.capacity());
    file.force(true);
  }

  /** Gives up the file descriptor. Reading goes on through the mapping. */
  void endWriting() throws IOException {
    try (length) {
      file.close();
    }
  }

  /** False if the segment is already unmapped. */
  boolean tryHold() {
    return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      Unmapper.unmap(mapping);
    }
  }
}
