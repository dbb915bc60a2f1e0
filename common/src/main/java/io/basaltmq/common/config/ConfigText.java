package io.basaltmq.common.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Changes values in the text of a config file, and nothing else in it. */
final class ConfigText {
  private static final Pattern AFTER_LINE_END = Pattern.compile("(?<=\n|\r(?!\n))");
  private static final Pattern LINE_END = Pattern.compile("\r\n|\n|\r");
  private static final Pattern COMMENT = Pattern.compile("\\h+#.*|\\z", Pattern.DOTALL);
  private static final Pattern NAME_AND_SEPARATOR =
      Pattern.compile("[\\h\\f\uFEFF\u200B]*[^\\h=:]+\\h*[=:]?\\h*");

  private ConfigText() {}

  /** Each value replaces that of the key's last line, or goes on a new line at the end. */
  static byte[] withValues(byte[] file, Collection<Setting> updates) throws IOException {
    // One character a byte, so that a comment in any encoding is written back as it was.
    String raw = new String(file, ISO_8859_1);
    for (Setting update : updates) {
      raw = withValue(raw, update.name(), escape(update.value()));
    }
    return raw.getBytes(ISO_8859_1);
  }

  private static String decode(String raw) {
    return new String(raw.getBytes(ISO_8859_1), UTF_8);
  }

  private static String withValue(String text, String name, String value) throws IOException {
    Optional<ConfigFile.Entry> last =
        ConfigFile.entries(decode(text), "the config file").stream()
            .filter(entry -> entry.setting().name().equals(name))
            .reduce((earlier, later) -> later);
    String lineEnd =
        LINE_END.matcher(text).results().findFirst().map(MatchResult::group).orElse("\n");
    if (last.isEmpty()) {
      String ended =
          text.isEmpty() || text.endsWith("\n") || text.endsWith("\r") ? text : text + lineEnd;
      // An empty line stops a last line that ends in a backslash from going on into the new one.
      return ended
          + (ConfigFile.endsOpen(decode(text)) ? lineEnd : "")
          + name
          + "="
          + value
          + lineEnd;
    }
    List<String> lines = new ArrayList<>(Arrays.asList(AFTER_LINE_END.split(text, -1)));
    List<String> old = lines.subList(last.get().firstLine(), last.get().endLine());
    String first = CharMatcher.anyOf("\r\n").trimTrailingFrom(old.get(0));
    String replacement = withValueIn(first, name, value) + old.get(0).substring(first.length());
    old.clear();
    old.add(replacement);
    return String.join("", lines);
  }

  private static String withValueIn(String raw, String name, String value) {
    String line = decode(raw);
    int commentAt = COMMENT.matcher(line).results().findFirst().orElseThrow().start();
    Matcher start = NAME_AND_SEPARATOR.matcher(line).region(0, commentAt);
    boolean plain =
        start.lookingAt()
            && start.group().contains(name)
            && !start.group().endsWith(name)
            && !start.group().contains("\\");
    // Decoding keeps every #, so their count finds the comment's own bytes.
    int hashes = CharMatcher.is('#').countIn(line.substring(0, commentAt));
    String comment =
        Splitter.on('#')
            .limit(hashes + 2)
            .splitToStream(raw)
            .skip(hashes + 1L)
            .findFirst()
            .map("#"::concat)
            .orElse("");
    String gap = comment.isEmpty() ? "" : line.substring(commentAt, line.indexOf('#', commentAt));
    String setting = (plain ? start.group() : name + "=") + value + gap;
    return new String(setting.getBytes(UTF_8), ISO_8859_1) + comment;
  }

  /** Plain ASCII that reads back as the value, in any encoding, here and in RocketMQ. */
  static String escape(String value) {
    var out = new StringBuilder();
    for (int at = 0; at < value.length(); at++) {
      char next = value.charAt(at);
      if (next < ' ' || next > '~') {
        out.append("\\u%04X".formatted((int) next));
      } else {
        boolean special = next == '\\' || next == '#' || (at == 0 && (next == '=' || next == ':'));
        out.append(special ? "\\" : "").append(next);
      }
    }
    return out.toString();
  }
}
