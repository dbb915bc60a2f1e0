package io.basaltmq.store.rocksdb.queue;

import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.rocksdb.db.Codec;
import io.basaltmq.store.rocksdb.db.Family;
import java.nio.ByteBuffer;

/**
 * Consecutive entries of a queue, each an int64 log offset, an int32 size and an int32 tag hash.
 */
final class Run {
  static final Family<RunKey, byte[]> ROWS = new Family<>("runs", RunKey.CODEC, Codec.BYTES);
  private static final int ENTRY_BYTES = Long.BYTES + 2 * Integer.BYTES;

  private final RunKey key;
  private final ByteBuffer entries;

  Run(RunKey key, byte[] entries) {
    this.key = key;
    this.entries = ByteBuffer.wrap(entries);
  }

  static byte[] pack(QueueEntries run) {
    byte[] packed = new byte[run.count() * ENTRY_BYTES];
    ByteBuffer out = ByteBuffer.wrap(packed);
    for (int i = 0; i < run.count(); i++) {
      out.putLong(run.logOffset(i)).putInt(run.size(i)).putInt(run.tagHash(i));
    }
    return packed;
  }

  long start() {
    return end() - entries.capacity() / ENTRY_BYTES;
  }

  long end() {
    return key.endOffset();
  }

  boolean holds(long topicId, int queueId, long offset) {
    return key.topicId() == topicId
        && key.queueId() == queueId
        && offset >= start()
        && offset < end();
  }

  /** Adds the entries from this offset on, until the list holds {@code countMax}. */
  void copy(long from, int countMax, QueueEntries out) {
    for (int at = positionOf(from);
        at < entries.capacity() && out.count() < countMax;
        at += ENTRY_BYTES) {
      out.add(
          entries.getLong(at),
          entries.getInt(at + Long.BYTES),
          entries.getInt(at + Long.BYTES + Integer.BYTES));
    }
  }

  private int positionOf(long offset) {
    return (int) (offset - start()) * ENTRY_BYTES;
  }
}
