package io.basaltmq.broker.core.client;

import com.google.common.base.Ticker;
import java.time.Duration;

/** All that is known of the connected clients. */
public record Clients(Consumers consumers, Producers producers, QueueLocks locks, Ticker ticker) {
  /** Forgets the clients whose last heartbeat is older than this, and the leases that are over. */
  public void expire(Duration silence) {
    consumers.expire(silence);
    producers.expire(silence);
    locks.expire();
  }
}
