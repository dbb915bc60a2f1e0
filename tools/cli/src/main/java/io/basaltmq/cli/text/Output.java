package io.basaltmq.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltmq.common.json.Json;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** {@code --json}, and the printing of what it asks for. */
public final class Output {
  @Option(names = "--json", description = "Print JSON, for scripts.")
  boolean json;

  public boolean isJson() {
    return json;
  }

  /**
   * One line of JSON that cannot steer a terminal: also the controls that JSON allows are escaped.
   */
  public static String json(Object value) {
    String text = new String(Json.write(value), UTF_8);
    var escaped = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (Character.isISOControl(next)) {
        escaped.append("\\u%04x".formatted((int) next));
      } else {
        escaped.append(next);
      }
    }
    return escaped.toString();
  }

  /** Prints the value for a script, or the sentence for a person. */
  public void print(PrintWriter out, Object value, String sentence) {
    out.println(json ? json(value) : Printable.line(sentence));
  }
}
