package io.basaltmq.broker.core.client;

import com.google.common.base.Ticker;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import com.google.common.util.concurrent.RateLimiter;
import io.basaltmq.common.topic.MessageQueue;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leases of queues to ordered consumers. A lease outlives its holder's connection, because the
 * holder may still be working on a message.
 */
public final class QueueLocks {
  private static final Logger log = LoggerFactory.getLogger(QueueLocks.class);
  private static final int LEASE_BYTES = 384;

  private record Lease(String clientId, long renewedAtNanos, int bytes) {}

  private final Table<String, MessageQueue, Lease> byGroup = HashBasedTable.create();
  private final RateLimiter warnings = RateLimiter.create(0.1);
  private final Ticker ticker;
  private final Duration term;
  private final long bytesMax;
  private long usedBytes;

  public QueueLocks(Ticker ticker, Duration term) {
    this(ticker, term, Runtime.getRuntime().maxMemory() / 16);
  }

  QueueLocks(Ticker ticker, Duration term, long bytesMax) {
    this.term = term;
    this.ticker = ticker;
    this.bytesMax = bytesMax;
  }

  /**
   * Takes or renews the lease, unless another client holds it or memory is short. A renewal never
   * lacks memory.
   *
   * @param exists whether the group and the queue do. A client may lock before they are created, so
   *     it gets its lease even if not, but only while most of the memory is free.
   */
  public synchronized boolean tryLock(
      String group, MessageQueue queue, String clientId, boolean exists) {
    Lease held = byGroup.get(group, queue);
    if (held != null && !held.clientId.equals(clientId) && !isOver(held)) {
      return false;
    }
    int chars =
        group.length() + queue.brokerName().length() + queue.topic().length() + clientId.length();
    int bytes = LEASE_BYTES + Character.BYTES * chars;
    int growth = bytes - (held == null ? 0 : held.bytes);
    if (growth > 0 && usedBytes + growth > (exists ? bytesMax : bytesMax / 4)) {
      if (warnings.tryAcquire()) {
        log.warn("Refusing queue locks: {} leases take the memory for them", byGroup.size());
      }
      return false;
    }
    usedBytes += growth;
    byGroup.put(group, queue, new Lease(clientId, ticker.read(), bytes));
    return true;
  }

  public synchronized void unlock(String group, MessageQueue queue, String clientId) {
    Lease held = byGroup.get(group, queue);
    if (held != null && held.clientId.equals(clientId)) {
      byGroup.remove(group, queue);
      usedBytes -= held.bytes;
    }
  }

  /** The client that holds the queue. */
  public synchronized Optional<String> holder(String group, MessageQueue queue) {
    return Optional.ofNullable(byGroup.get(group, queue))
        .filter(lease -> !isOver(lease))
        .map(Lease::clientId);
  }

  /** Whether the group holds any queue, which shows that it consumes in order. */
  public synchronized boolean holdsAny(String group) {
    return !byGroup.row(group).values().stream().allMatch(this::isOver);
  }

  /** Frees the memory of leases that are over. */
  public synchronized void expire() {
    byGroup.values().removeIf(this::isOver);
    usedBytes = byGroup.values().stream().mapToLong(Lease::bytes).sum();
  }

  private boolean isOver(Lease lease) {
    return ticker.read() - lease.renewedAtNanos > term.toNanos();
  }
}
