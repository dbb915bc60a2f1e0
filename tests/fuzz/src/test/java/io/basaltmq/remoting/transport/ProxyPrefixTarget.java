package io.basaltmq.remoting.transport;

import static io.basaltmq.fuzz.Target.holds;
import static io.basaltmq.fuzz.Target.same;

import io.basaltmq.common.refusal.Limit;
import io.basaltmq.fuzz.Target;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.tls.ServerTls;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/** A prefix names the same client however its bytes arrive. */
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
    Optional<InetSocketAddress> client = clientOf(input, input.length);
    same(clientOf(input, 1), client, "byte by byte");
    holds(client.filter(InetSocketAddress::isUnresolved).isEmpty(), "it is an address");
    return client.isPresent();
  }

  private static Optional<InetSocketAddress> clientOf(byte[] input, int bytesPerRead) {
    var channel = new EmbeddedChannel();
    var balancer = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    var connection =
        new Connection(channel, balancer, HeaderCodec.JSON, new Routes(), Budgets.unlimited());
    var listening = new ListenerSettings(ServerTls.DISABLED, true, Limit.NONE);
    channel.pipeline().addFirst(new ProtocolDetector(listening, connection));
    for (int at = 0; at < input.length && channel.isOpen(); at += bytesPerRead) {
      channel.writeInbound(Unpooled.buffer().writeBytes(input, at, bytesPerRead));
    }
    channel.finishAndReleaseAll();
    return connection.balancer().map(known -> connection.peer());
  }
}
