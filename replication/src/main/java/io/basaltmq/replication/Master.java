package io.basaltmq.replication;

import com.google.common.base.Ticker;
import com.google.common.net.HostAndPort;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.remoting.admin.ReplicationStatus;
import io.basaltmq.remoting.transport.EventLoops;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.write.ReplicaWait;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.timeout.IdleStateHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Streams the log to the slaves that connect, and tells the store how much enough of them have. */
public final class Master implements ReplicaWait.Quorum, AutoCloseable {
  private static final Logger logger = LoggerFactory.getLogger(Master.class);
  private static final int CONNECTIONS_MAX = 64;
  private static final WriteBufferWaterMark UNSENT_BYTES =
      new WriteBufferWaterMark(256 << 10, 512 << 10);

  private final MessageStore store;
  private final CommitLog log;
  private final ReplicaWait waiting;
  private final Supplier<SyncRules> rules;
  private final List<SlaveLink> links = new CopyOnWriteArrayList<>();

  /** Of its own, since a slave that catches up makes it read the disk. */
  private final EventLoops loop = new EventLoops("replication", 1);

  private volatile boolean closed;

  private Master(MessageStore store, Supplier<SyncRules> rules) {
    this.store = store;
    this.log = store.log();
    this.waiting = store.replicas();
    this.rules = rules;
  }

  /** Listens, and has the store wait for slaves as the rules say. */
  public static Master start(
      MessageStore store,
      HostAndPort address,
      Predicate<InetAddress> mayFollow,
      Supplier<SyncRules> rules,
      LinkTimes times,
      Ticker ticker) {
    var master = new Master(store, rules);
    ChannelFuture bound =
        master
            .loop
            .serverBootstrap()
            .option(ChannelOption.SO_REUSEADDR, true)
            .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    if (channel.remoteAddress() instanceof InetSocketAddress peer
                        && mayFollow.test(peer.getAddress())) {
                      master.admit(channel, times, ticker);
                    } else {
                      logger.warn(
                          "Closing the replication connection of {}: no slave there has signed a request as a super user. See innerClientAuthenticationCredentials.",
                          channel.remoteAddress());
                      var unused = channel.close();
                    }
                  }
                })
            .bind(address.getHost(), address.getPort())
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      master.close();
      throw new StartupException(
          "cannot listen for slaves on %s: %s. See haListenPort."
              .formatted(address, bound.cause().getMessage()),
          bound.cause());
    }
    store.onAppend(master::wakeLinks);
    store.replicas().require(master);
    return master;
  }

  private void admit(Channel channel, LinkTimes times, Ticker ticker) {
    if (links.size() >= CONNECTIONS_MAX) {
      logger.warn(
          "Closing the replication connection of {}: {} are open",
          channel.remoteAddress(),
          CONNECTIONS_MAX);
      var unused = channel.close();
      return;
    }
    var link = new SlaveLink(channel, log, this::confirm, ticker);
    links.add(link);
    var unused = channel.closeFuture().addListener(closed -> links.remove(link));
    channel
        .pipeline()
        .addLast(
            new IdleStateHandler(
                times.silenceMax().toMillis(),
                times.heartbeat().toMillis(),
                0,
                TimeUnit.MILLISECONDS),
            link);
  }

  private void wakeLinks() {
    links.forEach(SlaveLink::wake);
  }

  private void confirm() {
    int needed = rules.get().slavesNeeded();
    long[] copied = links.stream().mapToLong(SlaveLink::copied).sorted().toArray();
    if (needed > 0 && needed <= copied.length) {
      waiting.confirm(copied[copied.length - needed]);
    }
  }

  @Override
  public boolean isRequired() {
    return rules.get().slavesNeeded() > 0;
  }

  @Override
  public boolean isWithinReach(long logOffset) {
    SyncRules now = rules.get();
    int near = 0;
    for (SlaveLink link : links) {
      near += link.isWithin(now.gapBytesMax(), logOffset) ? 1 : 0;
    }
    return near >= now.slavesNeeded();
  }

  @Override
  public Duration timeout() {
    return closed ? Duration.ZERO : rules.get().timeout();
  }

  public ReplicationStatus status() {
    long end = log.end();
    List<ReplicationStatus.OfSlave> slaves =
        links.stream()
            .filter(SlaveLink::hasBegun)
            .map(link -> link.status(rules.get().gapBytesMax(), end))
            .toList();
    return new ReplicationStatus(
        true,
        end,
        (int) slaves.stream().filter(ReplicationStatus.OfSlave::inSync).count(),
        slaves,
        null);
  }

  @Override
  public void close() {
    closed = true;
    links.clear();
    loop.close();
    // Wakes the writer, so that what still waits for a slave does not hold up the stop.
    var unused = store.ring().sync();
  }
}
