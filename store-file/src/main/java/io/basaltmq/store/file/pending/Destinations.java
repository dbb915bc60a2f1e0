package io.basaltmq.store.file.pending;

import io.basaltmq.store.file.queue.LiveQueue;
import org.jspecify.annotations.Nullable;

/** Finds where a pending message goes when it becomes visible. */
@FunctionalInterface
public interface Destinations {
  /**
   * The queue, or another of the topic's if it has shrunk. Null if the topic has been deleted since
   * the log offset, whether or not it exists again.
   */
  @Nullable LiveQueue find(String topic, int queueId, long sinceLogOffset);
}
