package io.basaltmq.store.file.index;

import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.file.queue.TopicQueues;
import org.jspecify.annotations.Nullable;

/** Where one queue stands. The applier writes it; the volatile fields have other readers. */
final class QueueHead {
  static final long NO_RECORD = Long.MAX_VALUE;

  final int id;

  /**
   * What the engine knows the queue by: the id, plus a multiple of {@link TopicQueues#QUEUES_MAX}
   * for each time that its numbering has started over.
   */
  final int slot;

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

  /** Whether its last message is RocketMQ's, as far as this process has seen. */
  boolean endsForeign;

  QueueHead(int slot, long first) {
    this.id = slot % TopicQueues.QUEUES_MAX;
    this.slot = slot;
    beginAt(first);
  }

  void beginAt(long offset) {
    first = offset;
    next = offset;
    committedNext = offset;
  }
}
