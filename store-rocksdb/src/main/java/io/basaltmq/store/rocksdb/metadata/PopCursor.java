package io.basaltmq.store.rocksdb.metadata;

import io.basaltmq.store.rocksdb.db.Codec;

/**
 * How far a group has popped a queue. Each offset below {@code next} is acknowledged, or is stored
 * as a {@link Delivery}.
 *
 * @param committed the group's consumer offset when this was written, and {@code committedBefore}
 *     what a crash may have left instead. If it is neither now, someone has moved the group.
 */
public record PopCursor(
    String topic,
    long topicBornAt,
    String group,
    int queueId,
    long next,
    long committed,
    long committedBefore) {
  static final Codec<PopCursor> CODEC =
      new Codec<>(
          (cursor, out) -> {
            Codec.SHORT_TEXT.write(cursor.topic, out);
            out.putLong(cursor.topicBornAt);
            Codec.SHORT_TEXT.write(cursor.group, out);
            out.putInt(cursor.queueId);
            out.putLong(cursor.next);
            out.putLong(cursor.committed);
            out.putLong(cursor.committedBefore);
          },
          in ->
              new PopCursor(
                  Codec.SHORT_TEXT.read(in),
                  in.getLong(),
                  Codec.SHORT_TEXT.read(in),
                  in.getInt(),
                  in.getLong(),
                  in.getLong(),
                  in.getLong()));
}
