package io.basaltmq.store.rocksdb.metadata;

import io.basaltmq.common.message.ByteSink;
import io.basaltmq.store.rocksdb.db.Codec;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * How far a group has consumed a topic's queues.
 *
 * @param topicBornAt the incarnation of the topic that the offsets count in
 */
public record StoredOffsets(long topicBornAt, Map<Integer, Long> byQueue) {
  /** Whose offsets they are. */
  public record Owner(String topic, String group) {
    static final Codec<Owner> CODEC =
        new Codec<>(
            (owner, out) -> {
              Codec.SHORT_TEXT.write(owner.topic, out);
              Codec.TEXT.write(owner.group, out);
            },
            in -> new Owner(Codec.SHORT_TEXT.read(in), Codec.TEXT.read(in)));
  }

  static final Codec<StoredOffsets> CODEC = new Codec<>(StoredOffsets::write, StoredOffsets::read);

  private void write(ByteSink out) {
    out.putLong(topicBornAt);
    byQueue.forEach(
        (queueId, offset) -> {
          out.putInt(queueId);
          out.putLong(offset);
        });
  }

  private static StoredOffsets read(ByteBuffer in) {
    var offsets = new StoredOffsets(in.getLong(), new HashMap<>());
    while (in.hasRemaining()) {
      offsets.byQueue.put(in.getInt(), in.getLong());
    }
    return offsets;
  }
}
