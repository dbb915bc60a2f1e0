package io.basaltmq.common.message;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/**
 * Writes records, leaving blank what only the log's writer knows: both offsets, the store time and
 * the checksum, which {@link MessageRecord#seal} fills in. For one thread.
 */
public final class RecordEncoder {
  /** The most that a record's properties can take, apart from its checksum. */
  public static final int PROPERTIES_BYTES_MAX = Short.MAX_VALUE - MessageRecord.CHECKSUM_BYTES;

  private final Host storeHost;
  private final CRC32 crc = new CRC32();

  public RecordEncoder(Host storeHost) {
    this.storeHost = storeHost;
  }

  /** Adds one record to {@code out}. Each pair in {@code properties} ends with its separator. */
  public void encode(
      Envelope envelope,
      ByteBuffer body,
      int bodyAt,
      int bodyLength,
      ByteSink properties,
      ByteSink out) {
    checkArgument(
        properties.size() <= PROPERTIES_BYTES_MAX, "properties of %s bytes", properties.size());
    boolean longTopic = envelope.topic.length > Byte.MAX_VALUE;
    int start = out.reserve(Integer.BYTES);
    out.putInt(longTopic ? MessageRecord.MAGIC_LONG_TOPIC : MessageRecord.MAGIC);
    int bodyCrcAt = out.reserve(Integer.BYTES);
    out.putInt(envelope.queueId);
    out.putInt(envelope.flag);
    out.reserve(2 * Long.BYTES);
    out.putInt(withHostBits(envelope));
    out.putLong(envelope.bornAtMillis);
    envelope.bornHost.writeTo(out);
    out.reserve(Long.BYTES);
    storeHost.writeTo(out);
    out.putInt(envelope.reconsumeTimes);
    out.putLong(envelope.link | Link.OURS);

    out.putInt(bodyLength);
    out.put(body, bodyAt, bodyLength);
    crc.reset();
    crc.update(out.array(), out.size() - bodyLength, bodyLength);
    out.setInt(bodyCrcAt, MessageRecord.withoutTopBit(crc));

    if (longTopic) {
      out.putShort(envelope.topic.length);
    } else {
      out.putByte(envelope.topic.length);
    }
    out.put(envelope.topic);
    out.putShort(properties.size() + MessageRecord.CHECKSUM_BYTES);
    out.put(properties.array(), 0, properties.size());
    Property.CHECKSUM.beginValue(out);
    out.reserve(MessageRecord.CHECKSUM_DIGITS);
    Property.endValue(out);
    out.setInt(start, out.size() - start);
  }

  /** Adds a record that has another one's body. */
  public void encode(Envelope envelope, MessageRecord bodyOf, ByteSink properties, ByteSink out) {
    encode(envelope, bodyOf.buffer(), bodyOf.bodyAt(), bodyOf.bodyLength(), properties, out);
  }

  private int withHostBits(Envelope envelope) {
    return (envelope.sysFlag & ~(SysFlag.BORN_HOST_IPV6 | SysFlag.STORE_HOST_IPV6))
        | (envelope.bornHost.isIpv6() ? SysFlag.BORN_HOST_IPV6 : 0)
        | (storeHost.isIpv6() ? SysFlag.STORE_HOST_IPV6 : 0);
  }
}
