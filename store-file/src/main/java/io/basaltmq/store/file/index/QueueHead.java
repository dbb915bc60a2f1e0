package io.basaltmq.store.file.index;

import io.basaltmq.store.file.queue.QueueEntries;
import org.jspecify.annotations.Nullable;

/** Where one queue stands. The applier writes it; the volatile fields have other readers. */
final class QueueHead {
  static final long NO_RECORD = Long.MAX_VALUE;

  final int id;
  volatile long first;
  long next;

  /** What {@link #next} was at the last commit. */
  volatile long committedNext;

  /** Of the message at {@link #first}, or {@link #NO_RECORD}. */
  long firstLogOffset = NO_RECORD;

  /** Of the last message or carry. */
  volatile long lastLogOffset;

  /** The entries before {@link #next} that the engine has not been given yet. */
  @Nullable QueueEntries run;

  QueueHead(int id, long first) {
    this.id = id;
    beginAt(first);
  }

  void beginAt(long offset) {
    first = offset;
    next = offset;
    committedNext = offset;
  }
}
