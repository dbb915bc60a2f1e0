package io.basaltmq.cli.admin;

import io.basaltmq.cli.admin.Brokers.Target;
import io.basaltmq.cli.client.Broker;
import io.basaltmq.cli.client.OnBroker;
import io.basaltmq.cli.server.Terminal;
import io.basaltmq.cli.text.Printable;
import io.basaltmq.cli.text.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The options of a listing, which goes broker by broker, and the printing of one page of it. */
final class Pages {
  private static final int LIMIT_MAX = 100_000;

  /** One reply. It may have fewer rows than were asked for, or none, and still not be the last. */
  record Part(List<List<Object>> rows, @Nullable String next, Map<String, Long> countsByTopic) {}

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

  /** Returns the exit code. A broker that fails is reported, and the others are still shown. */
  int print(Brokers brokers, Source source, Layout layout, Terminal terminal) throws IOException {
    if (limit < 1 || limit > LIMIT_MAX) {
      throw new IOException("--limit: expected 1 to %d, found %d".formatted(LIMIT_MAX, limit));
    }
    var walk = new Walk(source, page == null ? null : brokers.locate(page));
    var counts = new Table("BROKER", "TOPIC", layout.countHeading());
    boolean anyCount = false;
    List<String> failures = new ArrayList<>();
    List<Broker> chosen = brokers.chosen();
    for (Broker broker : chosen) {
      try {
        Map<String, Long> byTopic = new TreeMap<>(walk.visit(broker));
        byTopic.forEach((topic, count) -> counts.add(broker.name(), topic, count));
        anyCount |= !byTopic.isEmpty();
      } catch (IOException e) {
        failures.add(Printable.line(broker.name() + " is not listed in full: " + e.getMessage()));
      }
    }

    if (!walk.rows.isEmpty()) {
      var table = new Table(layout.headings().toArray(String[]::new));
      walk.rows.forEach(row -> table.add(row.toArray()));
      table.print(terminal.out());
    } else if (failures.isEmpty()) {
      terminal.out().println("No " + layout.subject() + (anyCount ? " matches." : "s."));
    }
    if (anyCount) {
      terminal.out().println();
      counts.print(terminal.out());
    }
    if (walk.next != null) {
      terminal.err().println(Printable.line("For more, add: --page " + walk.next));
    }
    failures.forEach(terminal.err()::println);
    return failures.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** Gathers the page's rows. An empty token stands for a broker's first row. */
  private final class Walk {
    private final Source source;
    private final List<List<Object>> rows = new ArrayList<>();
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
