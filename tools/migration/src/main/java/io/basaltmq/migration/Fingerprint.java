package io.basaltmq.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;

/**
 * Recognises a message in the copies that RocketMQ makes of it, which do not name their original.
 * It covers what every kind of copy keeps.
 */
final class Fingerprint {
  private Fingerprint() {}

  /** {@code topic} is the one that the message is meant for. */
  static long of(MessageRecord record, String topic) {
    return Hashing.murmur3_128()
        .newHasher()
        .putString(topic, UTF_8)
        .putLong(record.bornAtMillis())
        .putInt(record.bodyChecksum())
        .putString(record.property(Property.UNIQUE_KEY), UTF_8)
        .hash()
        .asLong();
  }
}
