package io.basaltmq.timer;

import io.basaltmq.store.file.lookup.MessageKeys;

/**
 * A pending timer.
 *
 * @param location the log offset of its live copy
 * @param topic where it will be delivered
 * @param handleHash of its topic and unique key, or {@link #NO_HANDLE} if it cannot be recalled
 */
public record Timer(TimerKey key, long location, String topic, int handleHash) {
  static final int NO_HANDLE = 0;

  /** Part of the store's format. */
  static int hashOfHandle(String topic, byte[] uniqueKey, int from, int to) {
    return MessageKeys.hash(topic, uniqueKey, from, to) | 1;
  }
}
