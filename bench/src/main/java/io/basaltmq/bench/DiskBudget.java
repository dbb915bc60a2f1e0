package io.basaltmq.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileStore;

/** The most that a run may write, turned into a number of messages. */
record DiskBudget(int gibibytes) {
  private static final long GIB = 1L << 30;

  /** For log segments and index files that are allocated ahead of need. */
  static final int OVERHEAD_GIB = 3;

  /** A record with its queue and key index entries, rounded up. */
  private static final int BYTES_PER_MESSAGE = Messages.BODY_BYTES + 384;

  /** Likewise for a {@link Parcel}, with the properties and the index of a pending message. */
  private static final int BYTES_PER_SMALL_RECORD = Parcel.BODY_BYTES + 512;

  /** From here on stock on default settings deletes messages, which would fail the audit. */
  private static final int USED_PERCENT_MAX = 85;

  /** What each of two stores gets. */
  DiskBudget half() {
    return new DiskBudget(gibibytes / 2);
  }

  long messages() {
    return (gibibytes - OVERHEAD_GIB) * GIB / BYTES_PER_MESSAGE;
  }

  long smallRecords() {
    return (gibibytes - OVERHEAD_GIB) * GIB / BYTES_PER_SMALL_RECORD;
  }

  void requireRoomOn(FileStore disk) {
    try {
      requireRoom(disk.getTotalSpace() - disk.getUnallocatedSpace(), disk.getUsableSpace());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void requireRoom(long usedBytes, long usableBytes) {
    long room = (usedBytes + usableBytes) / 100 * USED_PERCENT_MAX - usedBytes;
    if (gibibytes * GIB > room) {
      throw new BenchFailure(
          "A run may write %d GiB, but after %d GiB the disk is %d%% full and brokers delete"
              + " messages. Lower --disk, or choose another --dir.",
          gibibytes, Math.max(0, room / GIB), USED_PERCENT_MAX);
    }
  }
}
