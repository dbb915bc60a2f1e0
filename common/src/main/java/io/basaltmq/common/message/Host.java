package io.basaltmq.common.message;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An address and port as a record holds them: 4 or 16 bytes, then an int32. */
public final class Host {
  static final int IPV4_BYTES = 8;
  static final int IPV6_BYTES = 20;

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
}
