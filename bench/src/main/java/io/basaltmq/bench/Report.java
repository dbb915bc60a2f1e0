package io.basaltmq.bench;

import io.basaltmq.harness.Product;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Lays out one workload's results, a column for each product. */
final class Report {
  private enum Ratio {
    HIGHER_IS_BETTER,
    LOWER_IS_BETTER,
    NONE
  }

  private record Row(String label, String format, Ratio ratio, ToDoubleFunction<Result> value) {}

  private static final List<Row> ROWS =
      List.of(
          new Row("messages/s", "%,.0f", Ratio.HIGHER_IS_BETTER, Result::messagesPerSecond),
          new Row("broker CPU, us/message", "%.2f", Ratio.LOWER_IS_BETTER, Result::brokerMicros),
          new Row("  of which JIT", "%.2f", Ratio.NONE, Result::compilerMicros),
          latency("p50", 50),
          latency("p99", 99),
          latency("p99.9", 99.9),
          latency("max", 100),
          new Row("refused requests", "%,.0f", Ratio.NONE, result -> result.tally().refusals()),
          new Row("generator CPU, us/message", "%.2f", Ratio.NONE, Result::generatorMicros),
          new Row("measured for, s", "%.2f", Ratio.NONE, Result::seconds));

  private Report() {}

  static String table(String title, Map<Product, Result> results) {
    Result basalt = results.get(Product.BASALT);
    Result stock = results.get(Product.STOCK);
    var text = new StringBuilder(title).append('\n').append(label(""));
    results.keySet().forEach(product -> text.append(cell(name(product))));
    text.append(basalt != null && stock != null ? cell("advantage") : "").append('\n');
    for (Row row : ROWS) {
      text.append(label(row.label()));
      for (Result result : results.values()) {
        text.append(
            cell(String.format(Locale.ROOT, row.format(), row.value().applyAsDouble(result))));
      }
      if (basalt != null && stock != null && row.ratio() != Ratio.NONE) {
        text.append(cell(advantage(row, basalt, stock)));
      }
      text.append('\n');
    }
    results.forEach(
        (product, result) ->
            result.notes().forEach(note -> text.append("  " + name(product) + ": " + note + '\n')));
    return text.toString();
  }

  static String name(Product product) {
    return product.name().toLowerCase(Locale.ROOT);
  }

  /** Above 1 where BasaltMQ is the better, whichever way the row runs. */
  private static String advantage(Row row, Result basalt, Result stock) {
    double ours = row.value().applyAsDouble(basalt);
    double theirs = row.value().applyAsDouble(stock);
    if (ours == 0 || theirs == 0) {
      return "n/a"; // a run shorter than the CPU clock's tick
    }
    double ratio = row.ratio() == Ratio.HIGHER_IS_BETTER ? ours / theirs : theirs / ours;
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }

  private static Row latency(String name, double percentile) {
    return new Row(
        "request latency " + name + ", ms",
        "%.2f",
        Ratio.LOWER_IS_BETTER,
        result -> result.tally().latencyMillis(percentile));
  }

  private static String label(String text) {
    return String.format("  %-28s", text);
  }

  private static String cell(String text) {
    return String.format("%12s", text);
  }
}
