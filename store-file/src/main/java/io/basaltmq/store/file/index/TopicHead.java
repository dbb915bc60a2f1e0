package io.basaltmq.store.file.index;

import io.basaltmq.common.message.ByteSink;
import io.basaltmq.store.file.queue.TopicQueues;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where the queues of one incarnation of a topic stand. */
public final class TopicHead {
  private final long id;

  private volatile @Nullable QueueHead[] queues = new QueueHead[0];

  TopicHead(long id) {
    this.id = id;
  }

  /** The log offset of the first record that the index saw of it, so no two share one. */
  public long id() {
    return id;
  }

  @Nullable QueueHead find(int queueId) {
    var now = queues;
    return queueId < now.length ? now[queueId] : null;
  }

  /**
   * A queue that holds nothing begins at this offset: earlier ones have expired. It may have begun
   * lower, by a carry that a send overtook.
   */
  QueueHead findOrBegin(int queueId, long offset) {
    QueueHead queue = find(Objects.checkIndex(queueId, TopicQueues.QUEUES_MAX));
    if (queue == null) {
      queue = put(new QueueHead(queueId, offset));
    } else if (queue.first == queue.next && offset > queue.next) {
      queue.beginAt(offset);
    }
    return queue;
  }

  /** Replaces the queue with an empty one, whose entries lie apart from the old ones. */
  QueueHead restart(QueueHead queue, long offset) {
    return put(new QueueHead((queue.slot + TopicQueues.QUEUES_MAX) & Integer.MAX_VALUE, offset));
  }

  private QueueHead put(QueueHead queue) {
    var all = queues;
    if (queue.id >= all.length) {
      all = Arrays.copyOf(all, 2 * Integer.highestOneBit(queue.id | 4));
    }
    all[queue.id] = queue;
    queues = all;
    return queue;
  }

  List<QueueHead> queues() {
    List<QueueHead> used = new ArrayList<>();
    for (QueueHead queue : queues) {
      if (queue != null) {
        used.add(queue);
      }
    }
    return used;
  }

  public void write(ByteSink out) {
    out.putLong(id);
    for (QueueHead queue : queues) {
      if (queue != null) {
        out.putInt(queue.slot);
        out.putLong(queue.first);
        out.putLong(queue.next);
        out.putLong(queue.firstLogOffset);
        out.putLong(queue.lastLogOffset);
      }
    }
  }

  /** Takes all the bytes that are left. */
  public static TopicHead read(ByteBuffer in) {
    var topic = new TopicHead(in.getLong());
    while (in.hasRemaining()) {
      QueueHead queue = topic.put(new QueueHead(in.getInt(), in.getLong()));
      queue.next = in.getLong();
      queue.committedNext = queue.next;
      queue.firstLogOffset = in.getLong();
      queue.lastLogOffset = in.getLong();
    }
    return topic;
  }
}
