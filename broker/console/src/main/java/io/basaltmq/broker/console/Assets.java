package io.basaltmq.broker.console;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's files, from the directory {@code web} beside this class. */
final class Assets {
  /** With no room for a slash or a second dot, a request can name nothing else in the jar. */
  private static final Pattern FILE = Pattern.compile("/[a-z]+\\.(html|css|js|svg)");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");

  private Assets() {}

  static Reply at(String path) throws IOException {
    Matcher file = FILE.matcher(path.equals("/") ? "/index.html" : path);
    try (InputStream content =
        file.matches() ? Assets.class.getResourceAsStream("web" + file.group()) : null) {
      if (content == null) {
        return Reply.error(Reply.NOT_FOUND, "there is no such page");
      }
      String type = TYPES.getOrDefault(file.group(1), "application/octet-stream");
      return new Reply(Reply.OK, type, ByteBuffer.wrap(content.readAllBytes()));
    }
  }
}
