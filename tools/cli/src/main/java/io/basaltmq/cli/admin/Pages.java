package io.basaltmq.cli.admin;

import com.google.common.collect.Lists;
import io.basaltmq.cli.admin.Brokers.Target;
import io.basaltmq.cli.client.Broker;
import io.basaltmq.cli.client.OnBroker;
import io.basaltmq.cli.text.Output;
import io.basaltmq.cli.text.Printable;
import io.basaltmq.cli.text.Table;
import io.basaltmq.cli.text.Terminal;
import io.basaltmq.common.refusal.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a listing, which goes broker by broker, and the printing of one page of it. */
final class Pages {
  private static final int LIMIT_MAX = 100_000;

  /** One reply. It may have fewer rows than were asked for, or none, and still not be the last. */
  record Part(List<Row> rows, @Nullable String next, Map<String, Long> countsByTopic) {}

  /** An entry as its broker gave it, and the cells that show it after its id. */
  record Row(OnBroker id, Object entry, List<Object> cells) {}

  private record Entry(String id, Object entry) {}

  /** The page, for scripts. The counts are by broker and topic. */
  private record Json(
      List<Entry> entries, @Nullable String nextPage, Map<String, Map<String, Long>> counts) {}

  @FunctionalInterface
  interface Source {
    Part fetch(Broker broker, @Nullable String token, int limit) throws IOException;
  }

  /**
   * How a listing is shown.
   *
   * @param subject what a row is, as in "pending timer"
   */
  record Layout(String subject, String countHeading, List<String> headings) {}

  @Option(
      names = "--limit",
      paramLabel = "ROWS",
      description = "The most to show. Default: ${DEFAULT-VALUE}.")
  int limit = 50;

  @Option(
      names = "--page",
      paramLabel = "TOKEN",
      description = "Go on where an earlier list ended, which printed this token.")
  @Nullable String page;

  @Mixin Output output = new Output();

  /** Returns the exit code. A broker that fails is reported, and the others are still shown. */
  int print(Brokers brokers, Source source, Layout layout, Terminal terminal) throws IOException {
    if (limit < 1 || limit > LIMIT_MAX) {
      throw new IOException("--limit: expected 1 to %d, found %d".formatted(LIMIT_MAX, limit));
    }
    var walk = new Walk(source, page == null ? null : brokers.locate(page));
    Map<String, Map<String, Long>> counts = new TreeMap<>();
    List<String> failures = new ArrayList<>();
    List<Broker> chosen = brokers.chosen();
    for (Broker broker : chosen) {
      try {
        counts.put(broker.name(), new TreeMap<>(walk.visit(broker)));
      } catch (IOException | Refusal e) {
        failures.add(Printable.line(broker.name() + " is not listed in full: " + e.getMessage()));
      }
    }

    if (output.isJson()) {
      List<Entry> entries =
          walk.rows.stream().map(row -> new Entry(row.id.toString(), row.entry)).toList();
      terminal
          .out()
          .println(Output.json(new Json(entries, Objects.toString(walk.next, null), counts)));
    } else {
      printTables(walk, counts, failures.isEmpty(), layout, terminal);
    }
    failures.forEach(terminal.err()::println);
    return failures.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static void printTables(
      Walk walk,
      Map<String, Map<String, Long>> counts,
      boolean whole,
      Layout layout,
      Terminal terminal) {
    boolean anyCount = counts.values().stream().anyMatch(byTopic -> !byTopic.isEmpty());
    if (!walk.rows.isEmpty()) {
      var table = new Table(layout.headings().toArray(String[]::new));
      walk.rows.forEach(
          row -> table.add(Lists.<Object>asList(row.id, row.cells.toArray()).toArray()));
      table.print(terminal.out());
    } else if (whole) {
      terminal.out().println("No " + layout.subject() + (anyCount ? " matches." : "s."));
    }
    if (anyCount) {
      var table = new Table("BROKER", "TOPIC", layout.countHeading());
      counts.forEach(
          (broker, byTopic) -> byTopic.forEach((topic, count) -> table.add(broker, topic, count)));
      terminal.out().println();
      table.print(terminal.out());
    }
    if (walk.next != null) {
      terminal.err().println(Printable.line("For more, add: --page " + walk.next));
    }
  }

  /** Gathers the page's rows. An empty token stands for a broker's first row. */
  private final class Walk {
    private final Source source;
    private final List<Row> rows = new ArrayList<>();
    private @Nullable Target start;
    private @Nullable OnBroker next;

    Walk(Source source, @Nullable Target start) {
      this.source = source;
      this.start = start;
    }

    /** Returns the broker's counts, which are shown also when none of its rows is on this page. */
    Map<String, Long> visit(Broker broker) throws IOException {
      String token = null;
      if (start != null && start.broker().name().equals(broker.name())) {
        token = start.id().isEmpty() ? null : start.id();
        start = null;
      }
      if (start == null && rows.size() < limit) {
        return gather(broker, token);
      }
      Part first = source.fetch(broker, null, 1);
      if (start == null && next == null && (!first.rows().isEmpty() || first.next() != null)) {
        next = new OnBroker(broker.name(), "");
      }
      return first.countsByTopic();
    }

    private Map<String, Long> gather(Broker broker, @Nullable String from) throws IOException {
      String token = from;
      Part part;
      do {
        part = source.fetch(broker, token, limit - rows.size());
        if (token != null && token.equals(part.next())) {
          throw new IOException("its listing does not advance");
        }
        rows.addAll(part.rows());
        token = part.next();
      } while (token != null && rows.size() < limit);
      next = token == null ? null : new OnBroker(broker.name(), token);
      return part.countsByTopic();
    }
  }
}
