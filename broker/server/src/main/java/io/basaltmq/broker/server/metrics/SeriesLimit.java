package io.basaltmq.broker.server.metrics;

import io.opentelemetry.api.common.Attributes;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets the first series of some counters keep their labels. The SDK has a limit too, but its
 * overflow series would not name the broker. For any thread.
 */
final class SeriesLimit {
  private final Set<Attributes> named = ConcurrentHashMap.newKeySet();
  private final Attributes overflow;
  private final int namedMax;

  SeriesLimit(Instruments instruments) {
    overflow = instruments.overflowLabels();
    namedMax = instruments.namedSeriesMax();
  }

  /** These labels, or past the limit those of the overflow. */
  Attributes admit(Attributes labels) {
    if (named.size() < namedMax) {
      named.add(labels);
    }
    return named.contains(labels) ? labels : overflow;
  }
}
