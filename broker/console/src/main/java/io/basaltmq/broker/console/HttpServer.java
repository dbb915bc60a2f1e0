package io.basaltmq.broker.console;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/**
 * Listens for HTTP on a thread of its own, since the broker's event loops do not exist during
 * recovery and may wait for the disk afterwards.
 */
public final class HttpServer implements AutoCloseable {
  private final EventLoopGroup loop;

  private HttpServer(EventLoopGroup loop) {
    this.loop = loop;
  }

  /** Starts to listen, or throws if the port is taken or the address is not this machine's. */
  public static HttpServer listen(InetSocketAddress address, HttpRouter site) throws IOException {
    boolean epoll = Epoll.isAvailable();
    var server =
        new HttpServer(
            new MultiThreadIoEventLoopGroup(
                1,
                new DefaultThreadFactory("console-io"),
                epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory()));
    var connections = new Connections();
    ChannelFuture bound =
        new ServerBootstrap()
            .group(server.loop)
            .channel(epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    connections.add(channel);
                    Exchange.begin(channel, site, connections);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      server.close();
      throw new IOException(bound.cause().getMessage(), bound.cause());
    }
    return server;
  }

  /** Closes every connection at once, whatever its peer is doing. */
  @Override
  public void close() {
    loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
