package io.basaltmq.bench;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Waits, each with the time at which it began, in microseconds. One that ends early is negative.
 */
final class Samples {
  private long[] starts = new long[1024];
  private long[] lengths = new long[1024];
  private int size;

  void add(long startMicros, long lengthMicros) {
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, 2 * size);
      lengths = Arrays.copyOf(lengths, 2 * size);
    }
    starts[size] = startMicros;
    lengths[size++] = lengthMicros;
  }

  /** From 0 for the shortest to 100 for the longest, by nearest rank. */
  long percentile(double percent) {
    requireAny(size > 0);
    long[] sorted = Arrays.copyOf(lengths, size);
    Arrays.sort(sorted);
    return sorted[Math.max(0, (int) Math.ceil(percent * size / 100) - 1)];
  }

  /** The longest of those that were under way at any moment of this span. */
  long longestDuring(long fromMicros, long toMicros) {
    var overlapping =
        IntStream.range(0, size)
            .filter(i -> starts[i] <= toMicros && starts[i] + Math.max(0, lengths[i]) >= fromMicros)
            .mapToLong(i -> lengths[i])
            .max();
    requireAny(overlapping.isPresent());
    return overlapping.getAsLong();
  }

  private static void requireAny(boolean any) {
    if (!any) {
      throw new BenchFailure("No message went through while it was measured.");
    }
  }
}
