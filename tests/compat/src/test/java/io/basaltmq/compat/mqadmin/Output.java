package io.basaltmq.compat.mqadmin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a command printed. {@code errors} includes what it threw, which the tool would print. */
record Output(String text, String errors) {
  /** A line as {@link #lines} gives it. */
  static String row(Object... cells) {
    return Stream.of(cells).map(String::valueOf).collect(Collectors.joining(" "));
  }

  /** Many commands print a failure and go on, so this is the only sign of one. */
  Output ok() {
    assertThat(errors).as("the errors after %s", text).isEmpty();
    return this;
  }

  /** The lines that are not blank, with their padding cut to one space. */
  List<String> lines() {
    return text.lines()
        .map(line -> line.strip().replaceAll("\\s+", " "))
        .filter(line -> !line.isEmpty())
        .toList();
  }

  /** The rest of the only line that begins with these cells. */
  String after(Object... cells) {
    String start = row(cells) + " ";
    List<String> found =
        lines().stream().map(line -> line + " ").filter(line -> line.startsWith(start)).toList();
    assertThat(found).as("lines that begin with \"%s\" in%n%s", start, text).hasSize(1);
    return found.get(0).substring(start.length()).strip();
  }

  List<String> cellsAfter(Object... cells) {
    return Splitter.on(' ').splitToList(after(cells));
  }

  /** The bodies of the messages that were printed. */
  List<String> bodies() {
    return Pattern.compile(" BODY: (.*)")
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
