package io.basaltmq.store.file.queue;

import java.util.Arrays;

/** A reusable list of consecutive queue entries. */
public final class QueueEntries {
  private static final int WORDS = 2;

  private long[] words;
  private int count;

  public QueueEntries(int capacity) {
    words = new long[WORDS * capacity];
  }

  public int count() {
    return count;
  }

  public long logOffset(int index) {
    return words[WORDS * index];
  }

  public int size(int index) {
    return (int) (words[WORDS * index + 1] >>> Integer.SIZE);
  }

  public int tagHash(int index) {
    return (int) words[WORDS * index + 1];
  }

  public void add(long logOffset, int size, int tagHash) {
    reserve(1);
    words[WORDS * count] = logOffset;
    words[WORDS * count + 1] = ((long) size << Integer.SIZE) | Integer.toUnsignedLong(tagHash);
    count++;
  }

  public void clear() {
    count = 0;
  }

  /** The index of the first entry at or past the log offset, or the count if there is none. */
  public int indexOfFirstFrom(long logOffset) {
    int low = 0;
    for (int high = count; low < high; ) {
      int middle = (low + high) >>> 1;
      if (logOffset(middle) < logOffset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public void addAll(QueueEntries source, int from, int length) {
    reserve(length);
    System.arraycopy(source.words, WORDS * from, words, WORDS * count, WORDS * length);
    count += length;
  }

  private void reserve(int more) {
    int needed = WORDS * (count + more);
    if (needed > words.length) {
      words = Arrays.copyOf(words, Math.max(needed, 2 * words.length));
    }
  }
}
