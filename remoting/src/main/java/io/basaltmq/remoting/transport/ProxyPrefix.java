package io.basaltmq.remoting.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.basaltmq.remoting.protocol.MalformedFrameException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;

/**
 * What a load balancer says first, in version 1 or 2 of HAProxy's PROXY protocol.
 *
 * @param client empty if the balancer speaks for itself, as in a health check
 */
record ProxyPrefix(int size, Optional<InetSocketAddress> client) {
  private static final String TEXT_MARK = "PROXY ";
  private static final int TEXT_BYTES_MAX = 107;

  private static final String BINARY_MARK = "\r\n\r\n\0\r\nQUIT\n";
  private static final int COMMAND_AT = BINARY_MARK.length();
  private static final int FAMILY_AT = COMMAND_AT + 1;
  private static final int LENGTH_AT = FAMILY_AT + 1;
  private static final int ADDRESSES_AT = LENGTH_AT + Short.BYTES;
  private static final int LOCAL = 0x20;
  private static final int PROXIED = 0x21;
  private static final int TCP4 = 0x11;
  private static final int TCP6 = 0x21;

  /** Whether the bytes so far agree with a prefix. No frame does, even in its first byte. */
  static boolean mayBegin(ByteBuf bytes) {
    String head = text(bytes, Math.min(bytes.readableBytes(), BINARY_MARK.length()));
    return BINARY_MARK.startsWith(head) || TEXT_MARK.startsWith(head) || head.startsWith(TEXT_MARK);
  }

  /** Reads what {@link #mayBegin} a prefix, and consumes nothing. Empty until it is whole. */
  static Optional<ProxyPrefix> read(ByteBuf bytes) {
    ByteBuf head = bytes.slice();
    return head.getByte(0) == TEXT_MARK.charAt(0) ? readText(head) : readBinary(head);
  }

  private static Optional<ProxyPrefix> readText(ByteBuf bytes) {
    String head = text(bytes, Math.min(bytes.readableBytes(), TEXT_BYTES_MAX));
    int end = head.indexOf("\r\n");
    if (end < 0) {
      require(head.length() < TEXT_BYTES_MAX, "its line does not end");
      return Optional.empty();
    }
    List<String> words = Splitter.on(' ').splitToList(head.substring(0, end));
    if (words.get(1).equals("UNKNOWN")) {
      return Optional.of(new ProxyPrefix(end + 2, Optional.empty()));
    }
    require(
        words.size() == 6 && words.get(1).matches("TCP[46]"),
        "expected TCP4 or TCP6, two addresses and two ports");
    String host = words.get(2);
    String port = words.get(4);
    require(
        !host.contains("%") && InetAddresses.isInetAddress(host),
        "the client's address is not an IP address");
    require(
        port.matches("[0-9]{1,5}") && Integer.parseInt(port) <= 0xFFFF,
        "the client's port is not one");
    var client = new InetSocketAddress(InetAddresses.forString(host), Integer.parseInt(port));
    return Optional.of(new ProxyPrefix(end + 2, Optional.of(client)));
  }

  private static Optional<ProxyPrefix> readBinary(ByteBuf bytes) {
    if (bytes.readableBytes() < ADDRESSES_AT) {
      return Optional.empty();
    }
    int command = bytes.getUnsignedByte(COMMAND_AT);
    require(command == LOCAL || command == PROXIED, "its version or command is unknown");
    int size = ADDRESSES_AT + bytes.getUnsignedShort(LENGTH_AT);
    if (bytes.readableBytes() < size) {
      return Optional.empty();
    }
    int family = bytes.getUnsignedByte(FAMILY_AT);
    if (command == LOCAL || (family != TCP4 && family != TCP6)) {
      return Optional.of(new ProxyPrefix(size, Optional.empty()));
    }
    int hostBytes = family == TCP4 ? 4 : 16;
    int portsAt = ADDRESSES_AT + 2 * hostBytes;
    require(size >= portsAt + 2 * Short.BYTES, "it is too short for its addresses");
    try {
      InetAddress host =
          InetAddress.getByAddress(ByteBufUtil.getBytes(bytes, ADDRESSES_AT, hostBytes));
      return Optional.of(
          new ProxyPrefix(
              size, Optional.of(new InetSocketAddress(host, bytes.getUnsignedShort(portsAt)))));
    } catch (UnknownHostException wrongLength) {
      throw new AssertionError(wrongLength);
    }
  }

  private static String text(ByteBuf bytes, int length) {
    return bytes.toString(bytes.readerIndex(), length, ISO_8859_1);
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new MalformedFrameException("a bad PROXY-protocol prefix: " + otherwise);
    }
  }
}
