package io.basaltmq.store.file.retention;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/** How full a volume is. Space that the file system keeps for itself counts as neither. */
public record DiskUse(long usedBytes, long freeBytes) {
  /** Measures a volume. */
  @FunctionalInterface
  public interface Gauge {
    DiskUse read() throws IOException;

    /** Whether a file of this size cannot be written, whatever {@link #read} says is free. */
    default boolean refuses(long bytes) {
      return false;
    }
  }

  public static DiskUse of(Path directory) throws IOException {
    File file = directory.toFile();
    long total = file.getTotalSpace();
    if (total == 0) {
      throw new IOException("cannot measure the volume of " + directory);
    }
    return new DiskUse(total - file.getFreeSpace(), file.getUsableSpace());
  }

  /** How much must go to bring the use down to this percentage. Negative if it is below. */
  long bytesAbove(int percent) {
    return usedBytes - (usedBytes + freeBytes) / 100 * percent;
  }

  public long percent() {
    return Math.round(100.0 * usedBytes / (usedBytes + freeBytes));
  }
}
