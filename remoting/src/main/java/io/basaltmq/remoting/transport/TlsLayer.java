package io.basaltmq.remoting.transport;

import static java.util.Objects.requireNonNullElse;

import io.basaltmq.remoting.protocol.MalformedFrameException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/** Sits between the socket and Netty's TLS, and keeps a {@link Connection}'s bounds true. */
final class TlsLayer extends ChannelDuplexHandler {
  private static final int RECORD_BYTES = 16 << 10;

  private final ChannelFutureListener noteProgress;

  private TlsLayer(Connection connection) {
    noteProgress = written -> connection.noteProgress();
  }

  /** Puts TLS behind this handler of a server's connection. */
  static void accept(ChannelHandlerContext opening, SSLEngine engine, Connection connection) {
    opening
        .pipeline()
        .addAfter(opening.name(), null, new Codec(engine))
        .addAfter(opening.name(), null, new TlsLayer(connection));
  }

  /** Begins a client's handshake, from any thread, before anything else is sent. */
  static CompletableFuture<Void> connect(Channel channel, SSLEngine engine, Connection connection) {
    var done = new CompletableFuture<Void>();
    var codec = new Codec(engine);
    connection.execute(
        () -> {
          channel.pipeline().addFirst(codec).addFirst(new TlsLayer(connection));
          var unused =
              codec
                  .handshakeFuture()
                  .addListener(
                      handshake -> {
                        if (handshake.isSuccess()) {
                          done.complete(null);
                        } else {
                          done.completeExceptionally(handshake.cause());
                        }
                      });
        });
    return done;
  }

  /** In small pieces, or an unfinished record would pin a whole read that no budget counts. */
  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    var read = (ByteBuf) bytes;
    try {
      while (read.isReadable() && context.channel().isOpen()) {
        int size = Math.min(read.readableBytes(), RECORD_BYTES);
        context.fireChannelRead(context.alloc().heapBuffer(size).writeBytes(read, size));
      }
    } finally {
      read.release();
    }
    // TLS answers some records by itself. The intake reads on once the peer has taken those.
    if (!context.channel().isWritable()) {
      context.channel().config().setAutoRead(false);
    }
  }

  /** The codec asks for more whenever a read gave it no data, which must not undo a pause. */
  @Override
  public void read(ChannelHandlerContext context) {
    if (context.channel().config().isAutoRead()) {
      context.read();
    }
  }

  /** The codec reports only whole replies, so a slow reader of a large one would seem stalled. */
  @Override
  public void write(ChannelHandlerContext context, Object record, ChannelPromise promise) {
    var unused = context.write(record, promise.unvoid().addListener(noteProgress));
  }

  private static final class Codec extends SslHandler {
    Codec(SSLEngine engine) {
      super(engine);
      setDiscardAfterReads(1);
      // A peer that does not read must not keep its memory by delaying the farewell.
      setCloseNotifyFlushTimeoutMillis(1);
    }

    /** A peer's bad TLS is worth one line. A client's failed handshake is its caller's to tell. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) throws Exception {
      Throwable cause = failure;
      if (failure instanceof DecoderException && failure.getCause() instanceof SSLException bad) {
        cause =
            engine().getUseClientMode() && !handshakeFuture().isSuccess()
                ? bad
                : new MalformedFrameException("TLS failed: " + describe(bad));
      }
      super.exceptionCaught(context, cause);
    }
  }

  /** Without the bytes that Netty quotes, which may be a message or a secret. */
  static String describe(Throwable failure) {
    return failure instanceof NotSslRecordException
        ? "what came is not TLS"
        : requireNonNullElse(failure.getMessage(), "the peer closed the connection");
  }
}
