package io.basaltmq.cli.admin;

import com.google.common.collect.Lists;
import io.basaltmq.broker.core.admin.Overview;
import io.basaltmq.cli.text.Printable;
import io.basaltmq.cli.text.Table;
import io.basaltmq.cli.text.Terminal;
import io.basaltmq.remoting.protocol.Command;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a listing of topics or groups, and its walk over the brokers' pages. */
final class NameListing {
  private static final int LIMIT_MAX = 1_000_000;
  private static final int PAGE_ROWS = 1000;

  /** One reply. */
  record Part<T>(List<T> entries, @Nullable String nextPage, int matching) {}

  /** What one broker has: the first of its entries, and how many there are. */
  record Listed<T>(String broker, int matching, List<T> entries) {}

  @Option(
      names = "--contains",
      paramLabel = "TEXT",
      description = "Only names that contain this, in any case.")
  @Nullable String contains;

  @Option(
      names = "--system",
      description = "Also built-in names, and retry and dead-letter topics.")
  boolean system;

  @Option(
      names = "--limit",
      paramLabel = "ROWS",
      description = "The most to show of each broker. Default: ${DEFAULT-VALUE}.")
  int limit = 1000;

  /** Adds each broker that answers to {@code found}, and returns the exit code. */
  <T> int gather(
      Brokers brokers,
      int code,
      Function<Command, Part<T>> reader,
      List<Listed<T>> found,
      Terminal terminal)
      throws IOException {
    if (limit < 1 || limit > LIMIT_MAX) {
      throw new IOException("--limit: expected 1 to %d, found %d".formatted(LIMIT_MAX, limit));
    }
    return Outcomes.ofEach(
        brokers.chosen(),
        terminal,
        broker -> {
          List<T> entries = new ArrayList<>();
          String page = null;
          Part<T> part;
          do {
            var query =
                new Overview.Query(
                    contains, page, Math.min(PAGE_ROWS, limit - entries.size()), system);
            part = reader.apply(brokers.call(broker, Command.of(code).withHeader(query)));
            entries.addAll(part.entries);
            page = part.nextPage;
          } while (page != null && !part.entries.isEmpty() && entries.size() < limit);
          found.add(new Listed<>(broker.name(), part.matching, entries));
          if (page != null) {
            terminal
                .err()
                .println(
                    Printable.line(
                        "%s has %d, of which %d are shown. Raise --limit, or add --contains."
                            .formatted(broker.name(), part.matching, entries.size())));
          }
        });
  }

  /** Prints the entries under the headings, each after its broker's name. */
  static <T> void print(
      List<Listed<T>> found,
      String noun,
      List<String> headings,
      Function<T, List<Object>> row,
      PrintWriter out) {
    var table =
        new Table(Lists.asList("BROKER", headings.toArray(String[]::new)).toArray(String[]::new));
    found.forEach(
        listed ->
            listed.entries.forEach(
                entry ->
                    table.add(
                        Lists.<Object>asList(listed.broker, row.apply(entry).toArray())
                            .toArray())));
    if (found.stream().anyMatch(listed -> !listed.entries.isEmpty())) {
      table.print(out);
    } else if (!found.isEmpty()) {
      out.println("No " + noun + " matches.");
    }
  }
}
