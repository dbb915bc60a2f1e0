package io.basaltmq.common.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.Set;

/**
 * Walks properties in place: name, 0x01, value, 0x02, repeated. Like RocketMQ's clients it passes
 * over a pair without a name or a value, and does not need the last 0x02.
 */
public final class PropertyCursor {
  private byte[] text = new byte[0];
  private int end;
  private int nameAt;
  private int valueAt;
  private int valueEnd;

  @CanIgnoreReturnValue
  public PropertyCursor over(byte[] properties, int from, int length) {
    text = properties;
    end = from + length;
    valueEnd = from - 1;
    return this;
  }

  /** Moves to the next pair, if there is one. */
  public boolean next() {
    while (valueEnd + 1 < end) {
      nameAt = valueEnd + 1;
      int at = nameAt;
      while (at < end && text[at] != Property.NAME_END && text[at] != Property.VALUE_END) {
        at++;
      }
      valueAt = at + 1;
      while (at < end && text[at] != Property.VALUE_END) {
        at++;
      }
      valueEnd = at;
      if (valueAt > nameAt + 1 && valueEnd > valueAt) {
        return true;
      }
    }
    return false;
  }

  public Property property() {
    return Property.named(text, nameAt, valueAt - 1);
  }

  public String name() {
    return new String(text, nameAt, valueAt - 1 - nameAt, UTF_8);
  }

  public String value() {
    return new String(text, valueAt, valueEnd - valueAt, UTF_8);
  }

  /** The value as a whole number, or a {@link NumberFormatException}. */
  public long longValue() {
    long number = 0;
    for (int at = valueAt; at < valueEnd; at++) {
      int digit = text[at] - '0';
      if (digit < 0 || digit > 9 || number >= Long.MAX_VALUE / 10) {
        return Long.parseLong(value());
      }
      number = number * 10 + digit;
    }
    return number;
  }

  public boolean valueEquals(byte[] other) {
    return Arrays.equals(text, valueAt, valueEnd, other, 0, other.length);
  }

  /** Moves to the next pair of this property, if there is one. */
  public boolean find(Property wanted) {
    while (next()) {
      if (property() == wanted) {
        return true;
      }
    }
    return false;
  }

  /** Writes the remaining pairs, apart from these and the checksum. Returns their tag's hash. */
  @CanIgnoreReturnValue
  public int copyRestExcept(Set<Property> dropped, ByteSink out) {
    int tagHash = 0;
    while (next()) {
      Property property = property();
      if (property != Property.CHECKSUM && !dropped.contains(property)) {
        copyTo(out);
        tagHash = property == Property.TAGS ? valueHash() : tagHash;
      }
    }
    return tagHash;
  }

  /** The array that {@link #valueAt} and {@link #valueEnd} index. */
  public byte[] text() {
    return text;
  }

  public int valueAt() {
    return valueAt;
  }

  public int valueEnd() {
    return valueEnd;
  }

  /** The value's {@link String#hashCode}, which is how clients and queues name a tag. */
  public int valueHash() {
    int hash = 0;
    for (int at = valueAt; at < valueEnd; at++) {
      if (text[at] < 0) {
        return value().hashCode();
      }
      hash = 31 * hash + text[at];
    }
    return hash;
  }

  /** Writes the pair, with both separators. */
  public void copyTo(ByteSink out) {
    out.put(text, nameAt, valueEnd - nameAt);
    Property.endValue(out);
  }
}
