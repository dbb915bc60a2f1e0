package io.basaltmq.remoting.protocol;

import io.basaltmq.common.message.ByteSink;
import java.util.BitSet;

/**
 * Makes JSON of RocketMQ's dialect, which writes a map's number and object keys bare: {@code
 * {0:"host:port"}} and {@code {{"queueId":1,"topic":"T"}:5}}.
 */
final class MapKeys {
  private MapKeys() {}

  /** Turns each object that stands as a key into a string. Jackson reads bare numbers by itself. */
  static byte[] quoteObjects(byte[] dialect) {
    var out = new ByteSink(dialect.length);
    var inObject = new BitSet();
    int depth = 0;
    boolean keyIsNext = false;
    int at = 0;
    while (at < dialect.length) {
      byte next = dialect[at];
      if (next == '{' && keyIsNext) {
        int end = endOfObject(dialect, at);
        quote(dialect, at, end, out);
        at = end;
        keyIsNext = false;
        continue;
      }
      int end = endOfToken(dialect, at);
      out.put(dialect, at, end - at);
      at = end;
      if (next == '{' || next == '[') {
        inObject.set(++depth, next == '{');
      } else if ((next == '}' || next == ']') && depth > 0) {
        depth--;
      }
      if (!Character.isWhitespace(next)) {
        keyIsNext = (next == '{' || next == ',') && inObject.get(depth);
      }
    }
    return out.toArray();
  }

  private static void quote(byte[] text, int from, int to, ByteSink out) {
    out.putByte('"');
    for (int at = from; at < to; at++) {
      if (text[at] == '"' || text[at] == '\\') {
        out.putByte('\\');
      }
      out.putByte(Character.isWhitespace(text[at]) ? ' ' : text[at]);
    }
    out.putByte('"');
  }

  private static int endOfObject(byte[] text, int start) {
    int depth = 0;
    int at = start;
    do {
      if (text[at] == '{') {
        depth++;
      } else if (text[at] == '}') {
        depth--;
      }
      at = endOfToken(text, at);
    } while (depth > 0 && at < text.length);
    return at;
  }

  /** The end of the string that starts here, or else of this byte. */
  private static int endOfToken(byte[] text, int start) {
    int at = start + 1;
    if (text[start] != '"') {
      return at;
    }
    while (at < text.length && text[at] != '"') {
      at += text[at] == '\\' ? 2 : 1;
    }
    return Math.min(at + 1, text.length);
  }
}
