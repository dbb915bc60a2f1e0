package io.basaltmq.broker.client;

import com.google.common.base.Ticker;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.basaltmq.remoting.protocol.MessageQueue;
import java.time.Duration;

/**
 * Leases of queues to ordered consumers. A lease outlives its holder's connection, because the
 * holder may still be working on a message.
 */
public final class QueueLocks {
  private static final Duration LEASE = Duration.ofSeconds(60);

  private record Lease(String clientId, long renewedAtNanos) {}

  private final Table<String, MessageQueue, Lease> byGroup = HashBasedTable.create();
  private final Ticker ticker;

  public QueueLocks(Ticker ticker) {
    this.ticker = ticker;
  }

  /** Takes or renews the lease, unless another client holds it. */
  synchronized boolean tryLock(String group, MessageQueue queue, String clientId) {
    Lease held = byGroup.get(group, queue);
    if (held != null && !held.clientId.equals(clientId) && !isOver(held)) {
      return false;
    }
    byGroup.put(group, queue, new Lease(clientId, ticker.read()));
    return true;
  }

  synchronized void unlock(String group, MessageQueue queue, String clientId) {
    Lease held = byGroup.get(group, queue);
    if (held != null && held.clientId.equals(clientId)) {
      byGroup.remove(group, queue);
    }
  }

  /** Whether the group holds any queue, which shows that it consumes in order. */
  public synchronized boolean holdsAny(String group) {
    return !byGroup.row(group).values().stream().allMatch(this::isOver);
  }

  /** Frees the memory of leases that are over. */
  public synchronized void expire() {
    byGroup.values().removeIf(this::isOver);
  }

  private boolean isOver(Lease lease) {
    return ticker.read() - lease.renewedAtNanos > LEASE.toNanos();
  }
}
