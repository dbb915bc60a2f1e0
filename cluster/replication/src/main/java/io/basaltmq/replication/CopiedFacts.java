package io.basaltmq.replication;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Holds back what a master would tell its slaves until they have the log that makes it true. A
 * slave that hears "this timer has fired" without the delivery would lose it when promoted.
 */
public final class CopiedFacts<T> {
  private static final int FACTS_MAX = 64;

  private final NavigableMap<Long, T> byLogEnd = new TreeMap<>();

  /** Notes what holds for a log that reaches this far. */
  public synchronized void add(long logEnd, T fact) {
    if (byLogEnd.size() == FACTS_MAX) {
      // The oldest stay, since a slow slave reaches those first.
      byLogEnd.pollLastEntry();
    }
    byLogEnd.put(logEnd, fact);
  }

  /** The newest that holds on every connected slave, if there is a slave. */
  public synchronized Optional<T> newestFor(ReplicationStatus status) {
    Optional<Long> reached =
        status.haConnectionInfo().stream()
            .map(ReplicationStatus.OfSlave::slaveAckOffset)
            .min(Long::compare)
            .map(byLogEnd::floorKey);
    reached.ifPresent(logEnd -> byLogEnd.headMap(logEnd).clear());
    return reached.map(byLogEnd::get);
  }
}
