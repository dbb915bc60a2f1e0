package io.basaltmq.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.zip.InflaterInputStream;

/** Turns what others wrote into one line that cannot steer a terminal. */
public final class Printable {
  private static final int INFLATED_BYTES_MAX = 16 << 20;

  private Printable() {}

  public static String line(String text) {
    var out = new StringBuilder(text.length());
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '\n') {
        out.append("\\n");
      } else if (next != '\t' && Character.isISOControl(next)) {
        out.append("\\x%02x".formatted((int) next));
      } else {
        out.append(next);
      }
    }
    return out.toString();
  }

  /** RocketMQ's producers compress a large body, with zlib unless they are told otherwise. */
  public static String body(byte[] stored, boolean compressed) {
    if (!compressed) {
      return line(new String(stored, UTF_8));
    }
    try (var in = new InflaterInputStream(new ByteArrayInputStream(stored))) {
      String text = body(in.readNBytes(INFLATED_BYTES_MAX), false);
      return in.read() < 0 ? text : text + "[cut off]";
    } catch (IOException notZlib) {
      return "[%d bytes, compressed in a form other than zlib]".formatted(stored.length);
    }
  }
}
