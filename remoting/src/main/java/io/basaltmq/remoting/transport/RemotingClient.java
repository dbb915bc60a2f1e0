package io.basaltmq.remoting.transport;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.HeaderCodec;
import io.basaltmq.remoting.tls.ClientTls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Calls one server, over a connection that is opened when needed. Its calls block. */
public final class RemotingClient implements AutoCloseable {
  private final EventLoops loops;
  private final HeaderCodec codec;
  private final HostAndPort server;
  private final ClientTls tls;
  private @Nullable Connection connection;
  private volatile @Nullable Channel latestChannel;
  private volatile UnaryOperator<Command> signer = UnaryOperator.identity();
  private volatile boolean fromLoopback;

  public RemotingClient(EventLoops loops, HeaderCodec codec, HostAndPort server) {
    this(loops, codec, server, ClientTls.OFF);
  }

  public RemotingClient(EventLoops loops, HeaderCodec codec, HostAndPort server, ClientTls tls) {
    this.tls = tls;
    this.loops = loops;
    this.codec = codec;
    this.server = server;
  }

  /** This client, which from now on passes each request of {@link #call} through the signer. */
  @CanIgnoreReturnValue
  public RemotingClient signingWith(UnaryOperator<Command> newSigner) {
    signer = newSigner;
    return this;
  }

  /**
   * This client, which connects from a loopback address if the server's is one of this machine's.
   * The system would choose the server's own, which does not pass for local.
   */
  @CanIgnoreReturnValue
  public RemotingClient preferringLoopback() {
    fromLoopback = true;
    return this;
  }

  /**
   * Returns the response, whatever its code. The timeout applies to connecting, and again to the
   * call.
   */
  public Command call(Command request, Duration timeout) throws IOException {
    try {
      return connection(timeout).call(signer.apply(request), timeout).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof TimeoutException
          ? new IOException(
              "%s did not answer request %d within %d ms"
                  .formatted(server, request.code(), timeout.toMillis()),
              e)
          : new IOException("the connection to " + server + " was lost", e);
    }
  }

  /** The open connection, which is a new one if the last was closed. */
  public synchronized Connection connection(Duration timeout) throws IOException {
    if (connection == null || !connection.isOpen()) {
      connection = connect(timeout);
    }
    return connection;
  }

  private Connection connect(Duration timeout) throws IOException {
    // Resolved here, and anew each time: on an event loop a slow name service would stall others.
    var address = new InetSocketAddress(InetAddress.getByName(server.getHost()), server.getPort());
    var opened = new CompletableFuture<Connection>();
    ChannelFuture connected =
        loops
            .clientBootstrap()
            .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, Ints.saturatedCast(timeout.toMillis()))
            .handler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    opened.complete(
                        new Connection(channel, address, codec, new Routes(), Budgets.unlimited()));
                  }
                })
            .connect(address, sourceFor(address.getAddress()));
    latestChannel = connected.channel();
    if (!connected.awaitUninterruptibly().isSuccess()) {
      throw new IOException(
          "cannot connect to "
              + server
              + ": "
              + Throwables.getRootCause(connected.cause()).getMessage(),
          connected.cause());
    }
    Optional<SslContext> context = tls.context();
    if (context.isPresent()) {
      shakeHands(context.get(), connected.channel(), opened.join(), timeout);
    }
    return opened.join();
  }

  /** Null leaves it to the system. */
  private @Nullable InetSocketAddress sourceFor(InetAddress target) throws IOException {
    return fromLoopback && NetworkInterface.getByInetAddress(target) != null
        ? new InetSocketAddress(target instanceof Inet6Address ? "::1" : "127.0.0.1", 0)
        : null;
  }

  private void shakeHands(SslContext context, Channel channel, Connection opened, Duration timeout)
      throws IOException {
    SSLEngine engine = context.newEngine(channel.alloc(), server.getHost(), server.getPort());
    var handshake = TlsLayer.connect(channel, engine, opened);
    try {
      handshake.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      opened.close();
      Throwable cause = Throwables.getRootCause(e);
      throw new IOException(
          "no TLS with %s: %s"
              .formatted(
                  server,
                  cause instanceof TimeoutException
                      ? "it did not answer in time"
                      : TlsLayer.describe(cause)),
          e);
    }
  }

  /** Ends a call, and also a connect that waits for a silent host. */
  @Override
  public void close() {
    Channel channel = latestChannel;
    if (channel != null && channel.isRegistered() && !channel.isActive()) {
      var unused = channel.close();
    }
    synchronized (this) {
      if (connection != null) {
        connection.close();
      }
    }
  }
}
