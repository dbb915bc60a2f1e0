package io.basaltmq.broker.server.metrics;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Records the largest values of a gauge by name, and the sum of all others in one overflow series.
 */
final class BoundedGauge {
  private BoundedGauge() {}

  static <T> void record(
      Instruments instruments,
      ObservableLongMeasurement gauge,
      Collection<T> all,
      ToLongFunction<T> value,
      Function<T, Attributes> labels) {
    record(instruments, gauge, all, largest(instruments, all, value), value, labels);
  }

  /** The same, for gauges that must all name the same series. */
  static <T> void record(
      Instruments instruments,
      ObservableLongMeasurement gauge,
      Collection<T> all,
      Collection<T> named,
      ToLongFunction<T> value,
      Function<T, Attributes> labels) {
    named.forEach(each -> gauge.record(value.applyAsLong(each), labels.apply(each)));
    if (named.size() < all.size()) {
      gauge.record(
          all.stream().mapToLong(value).sum() - named.stream().mapToLong(value).sum(),
          instruments.overflowLabels());
    }
  }

  /**
   * Equal values keep their order, so that series do not come and go from one export to the next.
   */
  static <T> List<T> largest(Instruments instruments, Collection<T> all, ToLongFunction<T> value) {
    return all.stream()
        .sorted(Comparator.comparingLong(value).reversed())
        .limit(instruments.namedSeriesMax())
        .toList();
  }
}
