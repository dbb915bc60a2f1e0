package io.basaltmq.store.file.retention;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file that holds room on the log's volume. Deleting a segment takes writes first, so without it
 * a broker could not make room on a disk that is full. A start on such a disk borrows it for the
 * replay of the log. It grows with the log.
 */
public final class DiskReserve {
  private static final Logger log = LoggerFactory.getLogger(DiskReserve.class);

  /** Enough for the indexes to flush, and as much again for carries. */
  private static final long BYTES_MAX = 192 << 20;

  private static final int PERCENT_OF_VOLUME_MAX = 3;
  private static final int LOG_BYTES_PER_INDEX_BYTE = 4;
  private static final int SLICE_BYTES = 1 << 20;
  private static final int SLICES_PER_CHECK = 32;

  private final Path file;

  private final boolean helps;

  /** It does nothing unless the file's directory is on the log's volume. */
  public DiskReserve(Path file, Path commitLog) {
    this.file = file;
    Path directory = requireNonNull(file.toAbsolutePath().getParent());
    // By size, since a file's volume cannot be looked up in every container.
    this.helps = directory.toFile().getTotalSpace() == commitLog.toFile().getTotalSpace();
  }

  /** Grows by a bounded amount, if the disk has room to spare. */
  void build(DiskUse use, long logBytes, int segmentBytes) {
    long full = sizeOn(use);
    long forReplay = logBytes / LOG_BYTES_PER_INDEX_BYTE / SLICE_BYTES * SLICE_BYTES;
    long wanted = logBytes - segmentBytes >= full ? full : Math.min(full, forReplay);
    long held = file.toFile().length();
    if (helps && held < wanted && use.freeBytes() >= 3 * wanted) {
      grow(file, Math.min(wanted, held + (long) SLICES_PER_CHECK * SLICE_BYTES));
    }
  }

  /** Brings a file that only holds room to this size, or as near as the disk allows. */
  static void grow(Path file, long bytes) {
    long held = file.toFile().length();
    if (held >= bytes) {
      return;
    }
    // Random, because a file system that compresses would keep no room for zeros.
    byte[] slice = new byte[(int) Math.min(SLICE_BYTES, bytes)];
    ThreadLocalRandom.current().nextBytes(slice);
    try (var out = new FileOutputStream(file.toFile(), true)) {
      for (; held < bytes; held += slice.length) {
        out.write(slice, 0, (int) Math.min(slice.length, bytes - held));
      }
    } catch (IOException e) {
      log.warn("Cannot hold all of {} in reserve: {}", file, e.getMessage());
    }
  }

  /** Gives the room up if the disk has next to no other. */
  void spendIfNeeded(DiskUse use) throws IOException {
    if (use.freeBytes() < sizeOn(use) && Files.deleteIfExists(file)) {
      log.warn("The disk is full, so its reserve is spent on deleting old segments");
    }
  }

  private static long sizeOn(DiskUse use) {
    return Math.min(BYTES_MAX, (use.usedBytes() + use.freeBytes()) / 100 * PERCENT_OF_VOLUME_MAX);
  }
}
