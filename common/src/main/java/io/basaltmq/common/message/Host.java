package io.basaltmq.common.message;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An address and port as a record holds them: 4 or 16 bytes, then an int32. */
public final class Host {
  static final int IPV4_BYTES = 8;
  static final int IPV6_BYTES = 20;
  private static final Pattern MESSAGE_ID = Pattern.compile("\\p{XDigit}{16,40}(0\\p{XDigit}{15})");

  private final byte[] bytes;
  private volatile byte @Nullable [] hex;

  public Host(InetSocketAddress address) {
    byte[] ip = address.getAddress().getAddress();
    bytes =
        ByteBuffer.allocate(ip.length + Integer.BYTES).put(ip).putInt(address.getPort()).array();
  }

  Host(byte[] bytes) {
    this.bytes = bytes;
  }

  boolean isIpv6() {
    return bytes.length == IPV6_BYTES;
  }

  void writeTo(ByteSink out) {
    out.put(bytes);
  }

  /** Writes the id by which clients find the record that this host stores at the offset. */
  public void writeMessageId(long logOffset, ByteSink out) {
    byte[] digits = hex;
    if (digits == null) {
      digits = HexFormat.of().withUpperCase().formatHex(bytes).getBytes(US_ASCII);
      hex = digits;
    }
    out.put(digits);
    out.putHex(logOffset, 2 * Long.BYTES);
  }

  public String messageId(long logOffset) {
    var id = new ByteSink(2 * (IPV6_BYTES + Long.BYTES));
    writeMessageId(logOffset, id);
    return new String(id.toArray(), US_ASCII);
  }

  /** The log offset that a message id names, if the text is one. */
  public static OptionalLong logOffsetIn(String messageId) {
    Matcher id = MESSAGE_ID.matcher(messageId);
    return id.matches() ? OptionalLong.of(Long.parseLong(id.group(1), 16)) : OptionalLong.empty();
  }

  /** RocketMQ's form, in which an IPv6 address has no brackets. */
  @Override
  public String toString() {
    int portAt = bytes.length - Integer.BYTES;
    try {
      return InetAddress.getByAddress(Arrays.copyOf(bytes, portAt)).getHostAddress()
          + ":"
          + ByteBuffer.wrap(bytes).getInt(portAt);
    } catch (UnknownHostException e) {
      throw new IllegalStateException("an address has 4 or 16 bytes", e);
    }
  }
}
