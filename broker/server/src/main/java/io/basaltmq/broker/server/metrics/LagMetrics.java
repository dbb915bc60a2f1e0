package io.basaltmq.broker.server.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.basaltmq.broker.core.admin.GroupReports;
import io.basaltmq.broker.core.admin.Lag;
import io.basaltmq.broker.core.admin.Overview;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.opentelemetry.api.common.Attributes;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How far groups are behind. Past the limit of series, the pairs with the most lag keep their
 * names.
 */
public final class LagMetrics {
  private LagMetrics() {}

  public static void declare(
      Instruments instruments,
      GroupReports reports,
      Topics topics,
      OffsetLookup lookup,
      InstantSource clock) {
    var messages =
        instruments.gauge(
            "rocketmq_consumer_lag_messages", "", "Messages past the group's committed offsets.");
    var inFlight =
        instruments.gauge(
            "rocketmq_consumer_inflight_messages",
            "",
            "Messages that are pulled and not committed.");
    var ready =
        instruments.gauge(
            "rocketmq_consumer_ready_messages", "", "Messages that are not pulled yet.");
    var lagAge =
        instruments.gauge(
            "rocketmq_consumer_lag_latency",
            "milliseconds",
            "Age of the oldest message that is not committed.");
    var readyAge =
        instruments.gauge(
            "rocketmq_consumer_queueing_latency",
            "milliseconds",
            "Age of the oldest message that is not pulled.");
    instruments.read(
        () -> {
          List<Lag> all = reports.lags();
          List<Lag> named = BoundedGauge.largest(instruments, all, Lag::messages);
          Map<Lag, Attributes> labels =
              Maps.toMap(
                  named,
                  lag ->
                      TrafficMetrics.pairLabels(
                              instruments, topics, lag.pair().topic().name(), lag.pair().group())
                          .put("is_retry", false)
                          .build());
          Function<Lag, Attributes> labelsOf = lag -> requireNonNull(labels.get(lag));
          BoundedGauge.record(instruments, messages, all, named, Lag::messages, labelsOf);
          BoundedGauge.record(instruments, inFlight, all, named, Lag::inFlight, labelsOf);
          BoundedGauge.record(instruments, ready, all, named, Lag::ready, labelsOf);
          long now = clock.millis();
          labels.forEach(
              (lag, series) -> {
                lagAge.record(Math.max(0, now - lag.oldestStoredAt(lookup).orElse(now)), series);
                readyAge.record(
                    Math.max(0, now - lag.oldestReadyStoredAt(lookup).orElse(now)), series);
              });
        },
        messages,
        inFlight,
        ready,
        lagAge,
        readyAge);
    declareFailures(instruments, reports);
  }

  private static void declareFailures(Instruments instruments, GroupReports reports) {
    var retries =
        instruments.gauge(
            "basalt_group_retries", "", "Retries that wait for their time or for a consumer.");
    var deadLetters =
        instruments.gauge(
            "basalt_group_dead_letters",
            "",
            "Dead letters that have neither expired nor been redriven.");
    instruments.read(
        () -> {
          List<Overview.GroupEntry> groups = reports.ofUsers();
          Function<Overview.GroupEntry, Attributes> labels =
              group -> instruments.labels("consumer_group", group.name());
          BoundedGauge.record(instruments, retries, groups, Overview.GroupEntry::retries, labels);
          BoundedGauge.record(
              instruments, deadLetters, groups, Overview.GroupEntry::deadLetters, labels);
        },
        retries,
        deadLetters);
  }
}
