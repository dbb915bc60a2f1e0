package io.basaltmq.broker.server.metrics;

import io.opentelemetry.api.common.Attributes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The labels of each topic's series, made once, since some are needed for every message. For any
 * thread.
 */
final class TopicLabels {
  private final Map<String, Attributes> byTopic = new ConcurrentHashMap<>();
  private final Function<String, Attributes> make;
  private final int topicsMax;

  TopicLabels(Instruments instruments, Function<String, Attributes> make) {
    this(instruments, new SeriesLimit(instruments), make);
  }

  TopicLabels(Instruments instruments, SeriesLimit limit, Function<String, Attributes> make) {
    this.make = make.andThen(limit::admit);
    this.topicsMax = instruments.namedSeriesMax();
  }

  Attributes of(String topic) {
    Attributes labels = byTopic.get(topic);
    if (labels != null) {
      return labels;
    }
    return byTopic.size() < topicsMax ? byTopic.computeIfAbsent(topic, make) : make.apply(topic);
  }
}
