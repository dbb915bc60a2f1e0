package io.basaltmq.broker.server.metrics;

import io.basaltmq.broker.core.metadata.Topics;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Pending messages by topic. A topic that has had some stays at 0, so that its plot and its alerts
 * go on.
 */
final class PendingGauge {
  private PendingGauge() {}

  static void declare(
      Instruments instruments,
      ObservableLongMeasurement gauge,
      Supplier<Map<String, Long>> counts,
      Topics topics,
      Set<String> seen,
      Supplier<AttributesBuilder> labels) {
    instruments.read(
        () -> {
          Map<String, Long> now = new TreeMap<>(counts.get());
          seen.addAll(now.keySet());
          seen.removeIf(topic -> topics.find(topic) == null);
          seen.forEach(topic -> now.putIfAbsent(topic, 0L));
          BoundedGauge.record(
              instruments,
              gauge,
              now.entrySet(),
              Map.Entry::getValue,
              each -> labels.get().put("topic", each.getKey()).build());
        },
        gauge);
  }
}
