package io.basaltmq.remoting.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import io.basaltmq.remoting.protocol.MalformedFrameException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import io.netty.handler.codec.haproxy.HAProxyProxiedProtocol;
import java.net.InetSocketAddress;

/** Takes a client's address from what its load balancer says first, in HAProxy's PROXY protocol. */
final class ProxyPrefix extends SimpleChannelInboundHandler<Object> {
  private static final String TEXT_MARK = "PROXY ";
  private static final String BINARY_MARK = "\r\n\r\n\0\r\nQUIT\n";

  private final Connection connection;
  private boolean failed;

  private ProxyPrefix(Connection connection) {
    this.connection = connection;
  }

  /** Whether the bytes so far agree with a prefix. No frame does, even in its first byte. */
  static boolean mayBegin(ByteBuf bytes) {
    int length = Math.min(bytes.readableBytes(), BINARY_MARK.length());
    String head = bytes.toString(bytes.readerIndex(), length, ISO_8859_1);
    return BINARY_MARK.startsWith(head) || TEXT_MARK.startsWith(head) || head.startsWith(TEXT_MARK);
  }

  /** Has the prefix read behind {@code context}, and gives what follows it to {@code next}. */
  static void readAfter(ChannelHandlerContext context, Connection connection, ChannelHandler next) {
    context
        .pipeline()
        .addAfter(context.name(), null, next)
        .addAfter(context.name(), null, new ProxyPrefix(connection))
        .addAfter(context.name(), null, new HAProxyMessageDecoder());
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, Object read) {
    if (failed || !(read instanceof HAProxyMessage prefix)) {
      return;
    }
    // Otherwise the balancer speaks for itself, as in a health check.
    boolean namesClient =
        prefix.proxiedProtocol() == HAProxyProxiedProtocol.TCP4
            || prefix.proxiedProtocol() == HAProxyProxiedProtocol.TCP6;
    connection.standFor(namesClient ? clientOf(prefix) : connection.peer());
    context.pipeline().remove(this);
  }

  private static InetSocketAddress clientOf(HAProxyMessage prefix) {
    String host = prefix.sourceAddress();
    // Netty also lets brackets and an interface's name pass.
    if (host.contains("%") || !InetAddresses.isInetAddress(host)) {
      throw new DecoderException("the client's address is not an IP address");
    }
    return new InetSocketAddress(InetAddresses.forString(host), prefix.sourcePort());
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    failed = true;
    if (cause instanceof DecoderException) {
      // It quotes the client.
      String why =
          CharMatcher.inRange(' ', '~')
              .negate()
              .replaceFrom(String.valueOf(cause.getMessage()), '?');
      context.fireExceptionCaught(
          new MalformedFrameException("a bad PROXY-protocol prefix: " + why));
    } else {
      context.fireExceptionCaught(cause);
    }
  }
}
