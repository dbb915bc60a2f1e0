package io.basaltmq.store.rocksdb.metadata;

import io.basaltmq.store.rocksdb.db.Codec;

/**
 * One incarnation of a topic.
 *
 * @param bornAt the log offset of the marker that created it
 * @param settings the payload of its latest marker
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StoredTopic(long bornAt, byte[] settings) {
  static final Codec<StoredTopic> CODEC =
      new Codec<>(
          (topic, out) -> {
            out.putLong(topic.bornAt);
            out.put(topic.settings);
          },
          in -> new StoredTopic(in.getLong(), Codec.BYTES.read(in)));
}
