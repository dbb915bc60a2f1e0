package io.basaltmq.store.rocksdb.metadata;

import io.basaltmq.store.rocksdb.db.Codec;

/**
 * How far a group has popped a queue. Each offset below {@code next} is acknowledged, or is stored
 * as a {@link Delivery}.
 *
 * @param committed the group's consumer offset when this was written. If it is another now, someone
 *     has moved the group.
 */
public record PopCursor(
    String topic, long topicBornAt, String group, int queueId, long next, long committed) {
  static final Codec<PopCursor> CODEC =
      new Codec<>(
          (cursor, out) -> {
            Codec.SHORT_TEXT.write(cursor.topic, out);
            out.putLong(cursor.topicBornAt);
            Codec.SHORT_TEXT.write(cursor.group, out);
            out.putInt(cursor.queueId);
            out.putLong(cursor.next);
            out.putLong(cursor.committed);
          },
          in ->
              new PopCursor(
                  Codec.SHORT_TEXT.read(in),
                  in.getLong(),
                  Codec.SHORT_TEXT.read(in),
                  in.getInt(),
                  in.getLong(),
                  in.getLong()));
}
