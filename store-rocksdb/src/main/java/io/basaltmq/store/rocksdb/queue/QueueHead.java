package io.basaltmq.store.rocksdb.queue;

import io.basaltmq.common.message.ByteSink;
import org.jspecify.annotations.Nullable;

/** Where one queue stands. The applier writes it; the volatile fields have other readers. */
final class QueueHead {
  static final long NO_RECORD = Long.MAX_VALUE;

  final int id;
  volatile long first;
  long next;

  /** Of the message at {@link #first}, or {@link #NO_RECORD}. */
  long firstLogOffset = NO_RECORD;

  /** Of the last message or carry. */
  volatile long lastLogOffset;

  /** The entries before {@link #next} that are not in a run yet. */
  @Nullable ByteSink unpacked;

  QueueHead(int id, long first) {
    this.id = id;
    this.first = first;
    this.next = first;
  }
}
