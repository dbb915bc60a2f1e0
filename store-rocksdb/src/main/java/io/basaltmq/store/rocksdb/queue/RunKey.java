package io.basaltmq.store.rocksdb.queue;

import io.basaltmq.store.rocksdb.db.Codec;

/** Names a run by the offset after its last entry, so that a forward seek finds any offset's. */
record RunKey(long topicId, int queueId, long endOffset) {
  static final Codec<RunKey> CODEC =
      new Codec<>(
          (key, out) -> {
            out.putLong(key.topicId);
            out.putInt(key.queueId);
            out.putLong(key.endOffset);
          },
          in -> new RunKey(in.getLong(), in.getInt(), in.getLong()));

  /** The lowest key that the run which holds this offset can have. */
  static RunKey holding(long topicId, int queueId, long offset) {
    return new RunKey(topicId, queueId, offset + 1);
  }

  static RunKey afterQueue(long topicId, int queueId) {
    return new RunKey(topicId, queueId + 1, 0);
  }
}
