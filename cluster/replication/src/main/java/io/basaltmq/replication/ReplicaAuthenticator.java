package io.basaltmq.replication;

import com.google.common.util.concurrent.RateLimiter;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.net.InetAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a master's connections wait until it is known that they may follow. For its event loop. */
public final class ReplicaAuthenticator {
  /** What a peer at some address must do to get the log. */
  public enum Entry {
    FREE,
    WITH_TICKET,
    NONE
  }

  static final int WAITING_MAX = 64;

  private static final Logger logger = LoggerFactory.getLogger(ReplicaAuthenticator.class);

  private final Master.Endpoint endpoint;
  private final Consumer<Channel> admit;

  /** Oldest first. They take none of the slaves' places. */
  private final Set<Channel> waiting = new LinkedHashSet<>();

  private final RateLimiter warnings = RateLimiter.create(0.2);

  /** {@code admit} adds the handlers that get all that follows the ticket. */
  ReplicaAuthenticator(Master.Endpoint endpoint, Consumer<Channel> admit) {
    this.endpoint = endpoint;
    this.admit = admit;
  }

  void receive(Channel channel, InetAddress peer) {
    Entry entry = endpoint.entry().apply(peer);
    if (entry == Entry.NONE) {
      turnAway(channel, "its address is public. See basaltTrustedNetworks.");
      return;
    }
    channel.pipeline().addLast(new TicketReader());
    if (entry == Entry.FREE) {
      admit.accept(channel);
    } else {
      awaitTicket(channel);
    }
  }

  /** The oldest gives way, so that silent connections cannot keep a slave out. */
  private void awaitTicket(Channel channel) {
    if (waiting.size() == WAITING_MAX) {
      turnAway(waiting.iterator().next(), "it is the oldest of too many that have shown no ticket");
    }
    waiting.add(channel);
    var alarm =
        channel
            .eventLoop()
            .schedule(
                () -> {
                  if (waiting.contains(channel)) {
                    turnAwayUnproven(channel);
                  }
                },
                endpoint.times().silenceMax().toMillis(),
                TimeUnit.MILLISECONDS);
    var unused =
        channel
            .closeFuture()
            .addListener(
                closed -> {
                  waiting.remove(channel);
                  alarm.cancel(false);
                });
  }

  private void turnAwayUnproven(Channel channel) {
    turnAway(
        channel,
        "it has not proved who it is. A slave that cannot, as RocketMQ's, must be in basaltTrustedSlaves.");
  }

  private void turnAway(Channel channel, String reason) {
    if (warnings.tryAcquire()) {
      logger.warn("Closing the replication connection of {}: {}", channel.remoteAddress(), reason);
    }
    waiting.remove(channel);
    var unused = channel.close();
  }

  /** Takes the ticket off the front, also where none is needed, and then leaves the pipeline. */
  private final class TicketReader extends ByteToMessageDecoder {
    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
      if (in.readableBytes() < Long.BYTES) {
        return;
      }
      boolean proven = false;
      if (in.getLong(in.readerIndex()) == Tickets.MARK) {
        if (in.readableBytes() < Long.BYTES + Tickets.BYTES) {
          return;
        }
        byte[] ticket = new byte[Tickets.BYTES];
        in.skipBytes(Long.BYTES).readBytes(ticket);
        proven = endpoint.tickets().redeem(ticket);
      }
      Channel channel = context.channel();
      if (waiting.remove(channel)) {
        if (proven) {
          admit.accept(channel);
        } else {
          turnAwayUnproven(channel);
        }
      }
      context.pipeline().remove(this);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      turnAway(context.channel(), cause.toString());
    }
  }
}
