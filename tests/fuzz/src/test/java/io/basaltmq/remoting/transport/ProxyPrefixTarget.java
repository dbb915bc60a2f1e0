package io.basaltmq.remoting.transport;

import static io.basaltmq.fuzz.Target.holds;
import static io.basaltmq.fuzz.Target.same;

import io.basaltmq.fuzz.Target;
import io.basaltmq.remoting.protocol.MalformedFrameException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/** A prefix is whole exactly at its last byte, and what follows it changes nothing. */
public final class ProxyPrefixTarget implements Target {
  @Override
  public List<byte[]> seeds() {
    return Target.texts(
        "PROXY TCP4 192.0.2.1 192.0.2.2 5000 10911\r\nrest",
        "PROXY TCP6 2001:db8::1 ::ffff:192.0.2.2 65535 1\r\n",
        "PROXY UNKNOWN\r\n",
        "\r\n\r\n\0\r\nQUIT\n!\021\0\014\177\0\0\1\177\0\0\2\1\2\3\4rest",
        "\r\n\r\n\0\r\nQUIT\n!!\0\044" + "\1".repeat(36));
  }

  @Override
  public boolean check(byte[] input) {
    Optional<ProxyPrefix> prefix;
    try {
      prefix = read(input, input.length);
    } catch (MalformedFrameException declared) {
      return false;
    }
    prefix.ifPresent(
        whole -> {
          same(read(input, whole.size()), prefix, "without what follows");
          for (int cut = 1; cut < Math.min(whole.size(), 128); cut++) {
            holds(
                ProxyPrefix.mayBegin(Unpooled.wrappedBuffer(input, 0, cut)), "its start is known");
            same(read(input, cut), Optional.empty(), "a cut prefix");
          }
          holds(
              whole.client().filter(InetSocketAddress::isUnresolved).isEmpty(), "it is an address");
        });
    return prefix.isPresent();
  }

  private static Optional<ProxyPrefix> read(byte[] input, int length) {
    ByteBuf bytes = Unpooled.wrappedBuffer(input, 0, length);
    return length > 0 && ProxyPrefix.mayBegin(bytes) ? ProxyPrefix.read(bytes) : Optional.empty();
  }
}
