package io.basaltmq.store.rocksdb.queue;

import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.rocksdb.db.Codec;
import io.basaltmq.store.rocksdb.db.Family;
import java.nio.ByteBuffer;

/**
 * Consecutive entries of a queue, each an int64 log offset, an int32 size and an int32 tag hash.
 */
final class Run {
  static final Family<RunKey, byte[]> ROWS = new Family<>("runs", RunKey.CODEC, Codec.BYTES);
  static final int ENTRY_BYTES = Long.BYTES + 2 * Integer.BYTES;
  static final int ENTRIES_MAX = 256;

  private final RunKey key;
  private final ByteBuffer entries;

  Run(RunKey key, byte[] entries) {
    this.key = key;
    this.entries = ByteBuffer.wrap(entries);
  }

  static void writeEntry(MessageRecord record, ByteSink out) {
    out.putLong(record.logOffset());
    out.putInt(record.size());
    out.putInt(record.tagHash());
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

  long logOffsetAt(long offset) {
    return entries.getLong(positionOf(offset));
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
