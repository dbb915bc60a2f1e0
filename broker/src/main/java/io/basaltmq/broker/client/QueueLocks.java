package io.basaltmq.broker.client;

import com.google.common.base.Ticker;
import io.basaltmq.remoting.protocol.MessageQueue;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Leases of queues to ordered consumers. A lease outlives its holder's connection, because the
 * holder may still be working on a message.
 */
public final class QueueLocks {
  private static final Duration LEASE = Duration.ofSeconds(60);

  private record Lockable(String group, MessageQueue queue) {}

  private record Lease(String clientId, long renewedAtNanos) {}

  private final Map<Lockable, Lease> leases = new HashMap<>();
  private final Ticker ticker;

  public QueueLocks(Ticker ticker) {
    this.ticker = ticker;
  }

  /** Takes or renews the lease, unless another client holds it. */
  synchronized boolean tryLock(String group, MessageQueue queue, String clientId) {
    var lockable = new Lockable(group, queue);
    Lease held = leases.get(lockable);
    if (held != null && !held.clientId.equals(clientId) && !isOver(held)) {
      return false;
    }
    leases.put(lockable, new Lease(clientId, ticker.read()));
    return true;
  }

  synchronized void unlock(String group, MessageQueue queue, String clientId) {
    leases.computeIfPresent(
        new Lockable(group, queue), (unused, held) -> held.clientId.equals(clientId) ? null : held);
  }

  /** Frees the memory of leases that are over. */
  public synchronized void expire() {
    leases.values().removeIf(this::isOver);
  }

  private boolean isOver(Lease lease) {
    return ticker.read() - lease.renewedAtNanos > LEASE.toNanos();
  }
}
