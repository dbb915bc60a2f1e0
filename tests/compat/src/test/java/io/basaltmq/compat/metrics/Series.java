package io.basaltmq.compat.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Patience;
import io.basaltmq.harness.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The values of some metrics, by Prometheus' names for them. */
public record Series(List<Sample> samples) {
  record Sample(String name, Map<String, String> labels, double value) {}

  private static final Pattern LINE = Pattern.compile("(\\w+)(?:\\{(.*)})? (\\S+)(?: \\d+)?");
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");

  public static Series scrape(int port) {
    return parse(get(port, "/metrics"));
  }

  static String get(int port, String path) {
    try {
      var connection =
          URI.create("http://" + Ports.address(port) + path)
              .toURL()
              .openConnection(java.net.Proxy.NO_PROXY);
      connection.setRequestProperty("Accept", "text/plain");
      connection.setReadTimeout(Patience.LIMIT_MILLIS);
      try (InputStream in = connection.getInputStream()) {
        return new String(in.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new AssertionError("cannot get " + path, e);
    }
  }

  static Series parse(String exposition) {
    return new Series(
        exposition.lines().filter(line -> !line.startsWith("#")).map(Series::sample).toList());
  }

  private static Sample sample(String line) {
    Matcher parts = LINE.matcher(line);
    assertThat(parts.matches()).as(line).isTrue();
    Map<String, String> labels = new HashMap<>();
    LABEL
        .matcher(Objects.toString(parts.group(2), ""))
        .results()
        .forEach(label -> labels.put(label.group(1), label.group(2)));
    return new Sample(parts.group(1), labels, Double.parseDouble(parts.group(3)));
  }

  /** Each label is written {@code name=value}. */
  List<Sample> of(String name, String... labels) {
    return samples.stream()
        .filter(
            sample ->
                sample.name.equals(name)
                    && Stream.of(labels)
                        .map(label -> label.split("=", 2))
                        .allMatch(label -> label[1].equals(sample.labels.get(label[0]))))
        .toList();
  }

  /** Fails if no series matches. */
  public double sum(String name, String... labels) {
    List<Sample> matches = of(name, labels);
    assertThat(matches).as("%s%s", name, List.of(labels)).isNotEmpty();
    return matches.stream().mapToDouble(Sample::value).sum();
  }

  Set<String> names() {
    return samples.stream().map(Sample::name).collect(Collectors.toCollection(TreeSet::new));
  }
}
