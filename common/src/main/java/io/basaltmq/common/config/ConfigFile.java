package io.basaltmq.common.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.basaltmq.common.lifecycle.StartupException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Reads Java properties as people and their editors save them: with a byte-order mark, any line
 * ending, spaces around a value, or a comment after it. Each setting keeps its line number.
 */
public final class ConfigFile {
  /** Includes the no-break and zero-width spaces that come with text pasted from a web page. */
  private static final CharMatcher SPACE =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\uFEFF\u200B"));

  private static final Pattern TRAILING_COMMENT = Pattern.compile("\\h#.*");
  private static final CharMatcher BACKSLASH = CharMatcher.is('\\');

  private ConfigFile() {}

  public static List<Setting> read(Path file) {
    try {
      return parse(decode(Files.readAllBytes(file)), file.toString());
    } catch (NoSuchFileException e) {
      throw new StartupException(file + ": no such file", e);
    } catch (IOException e) {
      throw new StartupException(file + ": cannot be read: " + e, e);
    }
  }

  private static List<Setting> parse(String text, String source) throws IOException {
    List<Setting> settings = new ArrayList<>();
    List<String> lines = text.lines().toList();
    int next = 0;
    while (next < lines.size()) {
      String origin = source + ":" + (next + 1);
      String line = content(lines.get(next++));
      if (line.isEmpty() || line.startsWith("#") || line.startsWith("!")) {
        continue;
      }
      while (continues(line) && next < lines.size()) {
        line = line.substring(0, line.length() - 1) + content(lines.get(next++));
      }
      settings.addAll(setting(line, origin));
    }
    return settings;
  }

  private static String content(String line) {
    return SPACE.trimFrom(TRAILING_COMMENT.matcher(SPACE.trimLeadingFrom(line)).replaceFirst(""));
  }

  private static boolean continues(String line) {
    return (line.length() - BACKSLASH.trimTrailingFrom(line).length()) % 2 == 1;
  }

  /**
   * Separators and escapes are left to {@link Properties}, so they mean what they do to RocketMQ.
   */
  private static List<Setting> setting(String line, String origin) throws IOException {
    if (line.indexOf('\0') >= 0) {
      throw new StartupException(
          origin + ": expected text, found a NUL byte; save the file as UTF-8");
    }
    var parsed = new Properties();
    try {
      parsed.load(new StringReader(line));
    } catch (IllegalArgumentException e) {
      throw new StartupException(
          origin + ": expected four hex digits after \\u; write a backslash as \\\\", e);
    }
    return parsed.stringPropertyNames().stream()
        .map(
            name ->
                new Setting(SPACE.trimFrom(name), SPACE.trimFrom(parsed.getProperty(name)), origin))
        .toList();
  }

  private static String decode(byte[] bytes) {
    // Both bytes of a UTF-16 byte-order mark are 0xFE or 0xFF, which UTF-8 never holds.
    if (bytes.length >= 2 && (bytes[0] & bytes[1] & 0xFE) == 0xFE) {
      return new String(bytes, UTF_16);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, ISO_8859_1);
    }
  }
}
