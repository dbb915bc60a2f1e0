package io.basaltmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ObjectArrays;
import io.basaltmq.cli.Shell.Result;
import io.basaltmq.cli.text.Terminal;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** Runs {@code basalt} in this JVM, to save time. */
final class InProcess {
  private InProcess() {}

  /** The output holds both streams. */
  static Result basalt(Object... arguments) {
    var output = new StringWriter();
    var writer = new PrintWriter(output, true);
    return new Result(run(new Terminal(writer, writer), Stream.of(arguments)), output.toString());
  }

  static Result against(Server nameServer, Object... arguments) {
    return basalt(
        ObjectArrays.concat(arguments, new Object[] {"-n", nameServer.address()}, Object.class));
  }

  /** What a script would read: each line of standard output, which must be JSON. */
  static List<JsonNode> json(int status, Object... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    var terminal = new Terminal(new PrintWriter(out, true), new PrintWriter(err, true));
    assertThat(run(terminal, Stream.concat(Stream.of(arguments), Stream.of("--json"))))
        .as("%s%s", out, err)
        .isEqualTo(status);
    assertThat(out.toString().replace("\n", "")).doesNotContainPattern("\\p{Cc}");
    return out.toString().lines().map(InProcess::parse).toList();
  }

  static void assertRefused(Result result, String complaint) {
    assertThat(result.output()).contains(complaint).hasLineCount(1);
    assertThat(result.status()).isEqualTo(1);
  }

  private static JsonNode parse(String line) {
    try {
      return new ObjectMapper().readTree(line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int run(Terminal terminal, Stream<Object> arguments) {
    return Main.run(
        terminal,
        Stream.concat(Stream.of("basalt"), arguments).map(Object::toString).toArray(String[]::new));
  }
}
