package io.basaltmq.broker.console;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.ReferenceCountUtil;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, which carries one request and its reply. So nothing can queue up behind it. */
final class Exchange extends SimpleChannelInboundHandler<HttpObject> {
  private static final Logger log = LoggerFactory.getLogger(Exchange.class);

  private static final int REQUEST_LINE_BYTES_MAX = 8 << 10;

  /** Browsers add the cookies of every other application on localhost. */
  private static final int HEADER_BYTES_MAX = 32 << 10;

  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy", CONTENT_POLICY,
          "X-Content-Type-Options", "nosniff",
          "Cross-Origin-Resource-Policy", "same-origin",
          "Referrer-Policy", "no-referrer",
          "Cache-Control", "no-store",
          "Allow", "GET, HEAD",
          "Connection", "close");

  private final SocketChannel channel;
  private final HttpRouter site;
  private final Connections connections;
  private boolean asked;

  private Exchange(SocketChannel channel, HttpRouter site, Connections connections) {
    this.channel = channel;
    this.site = site;
    this.connections = connections;
  }

  static void begin(SocketChannel channel, HttpRouter site, Connections connections) {
    HttpDecoderConfig bounds =
        new HttpDecoderConfig()
            .setMaxInitialLineLength(REQUEST_LINE_BYTES_MAX)
            .setMaxHeaderSize(HEADER_BYTES_MAX);
    channel
        .pipeline()
        .addLast(
            new HttpRequestDecoder(bounds),
            new HttpResponseEncoder(),
            new Exchange(channel, site, connections));
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
    if (asked || !(part instanceof HttpRequest request)) {
      return;
    }
    asked = true;
    channel.pipeline().addFirst(new Discard());
    boolean headOnly = request.method().equals(HttpMethod.HEAD);
    var unused =
        site.serve(request, channel.remoteAddress().getAddress())
            .thenAcceptAsync(reply -> send(reply, headOnly), channel.eventLoop());
  }

  private void send(Reply reply, boolean headOnly) {
    var response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(reply.status()),
            headOnly ? Unpooled.EMPTY_BUFFER : Unpooled.wrappedBuffer(reply.body()));
    HEADERS.forEach(response.headers()::set);
    if (reply.status() == Reply.UNAUTHORIZED) {
      response.headers().set("WWW-Authenticate", "Basic realm=\"BasaltMQ\", charset=\"UTF-8\"");
    }
    response.headers().set("Content-Type", reply.type());
    response.headers().setInt("Content-Length", reply.body().remaining());
    connections.willSend(channel, response.content().readableBytes());
    // The peer closes. If we did, with its bytes unread, the reset could overtake the reply.
    var unused = channel.writeAndFlush(response).addListener(sent -> endOutput());
  }

  private void endOutput() {
    var unused = channel.shutdownOutput();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    log.debug("Closing the HTTP connection of {}", channel.remoteAddress(), cause);
    var unused = channel.close();
  }

  /** Takes whatever follows the request's head. */
  private static final class Discard extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      ReferenceCountUtil.release(bytes);
    }
  }
}
