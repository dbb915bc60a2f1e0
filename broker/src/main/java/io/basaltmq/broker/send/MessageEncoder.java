package io.basaltmq.broker.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.FormatMethod;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.remoting.protocol.Refusal;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.store.file.write.AppendBatch;
import java.nio.ByteBuffer;
import java.time.Clock;

/** Turns the messages of sends into records, or refuses them. For one thread. */
final class MessageEncoder {
  /** Leaves room in a record for the properties that redelivery adds. */
  private static final int PROPERTIES_BYTES_MAX = 32_000;

  /** An int32 size, two unused int32, the int32 flag and the body's int32 length. */
  private static final int BATCH_PREFIX_BYTES = 5 * Integer.BYTES;

  private final RecordEncoder records;
  private final byte[] clusterName;
  private final UniqueKeys uniqueKeys;
  private final ByteSink stored = new ByteSink(512);
  private final ByteSink batchText = new ByteSink(512);
  private final PropertyCursor batchCursor = new PropertyCursor();
  private int tagHash;
  private int keyAt;
  private int keyEnd;

  MessageEncoder(Host storeHost, String clusterName, Clock clock) {
    this.records = new RecordEncoder(storeHost);
    this.clusterName = clusterName.getBytes(UTF_8);
    this.uniqueKeys = new UniqueKeys(clock);
  }

  /** Adds the message's record to the batch. */
  void encodeOne(Envelope envelope, PropertyCursor properties, ByteBuffer body, AppendBatch out) {
    admit(properties);
    records.encode(envelope, body, 0, body.limit(), stored, out.records());
    out.endRecord(tagHash);
  }

  /**
   * Adds a record for each message in a batch's body, but stops once they pass {@code bytesMax}.
   */
  void encodeBatch(
      Envelope envelope, PropertyCursor ofBatch, ByteBuffer body, AppendBatch out, int bytesMax) {
    for (int at = 0; at < body.limit() && out.openBytes() <= bytesMax; ) {
      int rest = body.limit() - at - BATCH_PREFIX_BYTES - Short.BYTES;
      int bodyLength = rest < 0 ? -1 : body.getInt(at + BATCH_PREFIX_BYTES - Integer.BYTES);
      int bodyAt = at + BATCH_PREFIX_BYTES;
      int textLength =
          bodyLength < 0 || bodyLength > rest ? -1 : body.getShort(bodyAt + bodyLength);
      if (textLength < 0 || textLength > rest - bodyLength) {
        throw illegal("the batch is malformed: the message at byte %d does not fit it", at);
      }
      int textAt = bodyAt + bodyLength + Short.BYTES;
      batchText.truncate(0);
      batchText.put(body, textAt, textLength);
      admit(batchCursor.over(batchText.array(), 0, textLength));
      envelope.flag = body.getInt(at + 3 * Integer.BYTES);
      records.encode(envelope, body, bodyAt, bodyLength, stored, out.records());
      out.endRecord(tagHash);
      at = textAt + textLength;
    }
    // They are not stored, but may ask for what we lack, and hold the key that the reply names.
    admit(ofBatch);
  }

  /** Writes the unique key of what was encoded last. */
  void copyUniqueKey(ByteSink out) {
    out.put(stored.array(), keyAt, keyEnd - keyAt);
  }

  private void admit(PropertyCursor pair) {
    stored.truncate(0);
    tagHash = 0;
    keyEnd = 0;
    while (pair.next()) {
      Property property = pair.property();
      if (isKept(property, pair)) {
        pair.copyTo(stored);
      }
      if (property == Property.TAGS) {
        tagHash = pair.valueHash();
      } else if (property == Property.UNIQUE_KEY) {
        keyEnd = stored.size() - 1;
        keyAt = keyEnd - (pair.valueEnd() - pair.valueAt());
      }
    }
    if (stored.size() > PROPERTIES_BYTES_MAX) {
      throw illegal(
          "the properties take %d bytes, and the limit is %d", stored.size(), PROPERTIES_BYTES_MAX);
    }
    if (keyEnd == 0) {
      Property.UNIQUE_KEY.beginValue(stored);
      keyAt = stored.size();
      uniqueKeys.writeNext(stored);
      keyEnd = stored.size();
      Property.endValue(stored);
    }
    Property.CLUSTER.beginValue(stored);
    stored.put(clusterName);
    Property.endValue(stored);
  }

  private static boolean isKept(Property property, PropertyCursor pair) {
    return switch (property) {
      case TAGS, KEYS, UNIQUE_KEY, OTHER -> true;
      // A received message that is sent again still has these, which described its first copy.
      case CLUSTER, POP_HANDLE, CHECKSUM -> false;
      case DELAY_LEVEL -> keptUnless(!pair.value().equals("0"), "delayed messages");
      case DELAY_SECONDS, DELAY_MILLIS, DELIVER_AT -> keptUnless(true, "delayed messages");
      case TRANSACTIONAL -> keptUnless(Boolean.parseBoolean(pair.value()), "transactions");
      case LITE_TOPIC -> keptUnless(true, "lite topics");
      case PRIORITY -> keptUnless(true, "priority messages");
    };
  }

  private static boolean keptUnless(boolean asksForFeature, String feature) {
    if (asksForFeature) {
      throw Refusal.unsupported(feature);
    }
    return true;
  }

  @FormatMethod
  static Refusal illegal(String format, Object... arguments) {
    return new Refusal(ResponseCode.MESSAGE_ILLEGAL, format, arguments);
  }
}
