package io.basaltmq.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ReportTest {

  @Test
  void eachRatioIsAboveOneWhereBasaltIsBetter() {
    Map<String, Figures> results = new TreeMap<>();
    results.put("basalt", result(4000, 20, 3).figures());
    results.put("stock", result(1000, 30, 1).figures());

    assertThat(Report.table("title", results).replaceAll(" +", " ").lines())
        .contains(
            " basalt stock advantage",
            " messages/s 2,000 500 4.00x",
            " broker CPU, us/message 5.00 30.00 6.00x",
            " of which JIT 0.50 2.00",
            " request latency p99, ms 3.00 1.00 0.33x",
            " refused requests 0 0",
            " stock: a note");
  }

  @Test
  void eachEngineHasARatioUnlessItsTimersCameEarly() {
    Map<String, Figures> results = new TreeMap<>();
    Map.of("basalt", 2000, "stock-file", 8000, "stock-rocksdb", -500)
        .forEach(
            (name, micros) ->
                results
                    .computeIfAbsent(name, unused -> new Figures())
                    .millis("lateness", micros, Figures.Better.LOWER));

    assertThat(Report.table("title", results).replaceAll(" +", " ").lines())
        .contains(
            " basalt stock-file stock-rocksdb vs stock-file vs stock-rocksdb",
            " lateness, ms 2.00 8.00 -0.50 4.00x n/a");
  }

  @Test
  void cpuIsSplitOnlyWhereThereIsASlave() {
    String table = Report.table("title", Map.of("stock", result(1000, 30, 1, 10).figures()));
    assertThat(table.replaceAll(" +", " ").lines())
        .contains(
            " broker CPU, us/message 30.00",
            " of which the master 20.00",
            " of which the slave 10.00");
    assertThat(result(1000, 30, 1).figures().byLabel()).doesNotContainKey("  of which the slave");
  }

  @Test
  void oneProductHasNoRatios() {
    assertThat(Report.table("title", Map.of("stock", result(1000, 30, 1).figures())))
        .contains("500")
        .doesNotContain("advantage", "basalt");
  }

  @Test
  void thereIsNoResultWithoutASuccess() {
    assertThatThrownBy(() -> result(0, 1, 1)).hasMessageContaining("No request succeeded");
  }

  private static Result result(int messages, int cpuMillis, int latencyMillis) {
    return result(messages, cpuMillis, latencyMillis, 0);
  }

  private static Result result(int messages, int cpuMillis, int latencyMillis, int slaveCpuMillis) {
    var tally = new Tally("the test");
    tally.succeeded(messages, latencyMillis * 1_000_000L);
    var reading =
        new Meter.Reading(
            Duration.ofSeconds(2),
            Duration.ZERO,
            Duration.ofMillis(cpuMillis),
            Duration.ofMillis(2),
            Duration.ofMillis(slaveCpuMillis),
            Duration.ZERO);
    return new Result(tally, reading, List.of("a note"));
  }
}
