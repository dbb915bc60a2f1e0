package io.basaltmq.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A view of one frame from the broker. Valid until the next frame is wrapped. */
@SuppressWarnings("EnumOrdinal") // an EnumMap would box each position
final class Reply {
  static final int SUCCESS = 0;

  /** The header fields of interest. No name occurs twice in a header, so nesting is ignored. */
  @SuppressWarnings("ImmutableEnumChecker") // the array is private and never written
  enum Field {
    CODE("code"),
    FLAG("flag"),
    OPAQUE("opaque"),
    REMARK("remark"),
    QUEUE_ID("queueId"),
    QUEUE_OFFSET("queueOffset"),
    NEXT_OFFSET("nextBeginOffset"),
    OFFSET("offset"),
    MESSAGE_ID("msgId"),
    LOG_OFFSET("commitLogOffset"),
    HALF_OFFSET("tranStateTableOffset"),
    POP_TIME("popTime"),
    INVISIBLE_TIME("invisibleTime"),
    REVIVE_QUEUE("reviveQid"),
    START_OFFSETS("startOffsetInfo");

    private final String key;
    private final byte[] quoted;

    Field(String key) {
      this.key = key;
      this.quoted = ('"' + key + '"').getBytes(US_ASCII);
    }
  }

  private static final Field[] FIELDS = Field.values();
  private static final int RESPONSE_FLAG = 1;
  private static final int ABSENT = -1;
  private static final long COLONS = 0x3A3A_3A3A_3A3A_3A3AL;
  private static final long LOW_BITS = 0x7F7F_7F7F_7F7F_7F7FL;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Bit sets of indexes into {@link #FIELDS}, which rule out most keys at a glance. */
  private static final int[] FIELDS_BY_LAST_LETTER = new int[256];

  static {
    for (Field field : FIELDS) {
      FIELDS_BY_LAST_LETTER[field.key.charAt(field.key.length() - 1)] |= 1 << field.ordinal();
    }
  }

  private final ByteBuffer body;
  private final int[] valueAt = new int[FIELDS.length];
  private byte[] header = new byte[512];
  private int headerBytes;

  /** A view of frames that arrive in {@code input}. */
  Reply(ByteBuffer input) {
    this.body = input.duplicate();
  }

  /** Moves to the frame whose content, without its length, is {@code [from, to)} of the input. */
  void wrap(int from, int to) {
    body.limit(to).position(from);
    headerBytes = body.getInt(); // the top byte is the codec, so anything but JSON is out of range
    if (headerBytes < 0 || headerBytes > body.remaining()) {
      throw new BenchFailure("Expected a JSON header, but codec and length are %08x.", headerBytes);
    }
    if (headerBytes + Long.BYTES > header.length) {
      header = new byte[headerBytes + Long.BYTES];
    }
    body.get(header, 0, headerBytes);
    findValues();
  }

  /** False for a request from the broker, such as a rebalance notice. */
  boolean isResponse() {
    return (number(Field.FLAG) & RESPONSE_FLAG) != 0;
  }

  int code() {
    return (int) number(Field.CODE);
  }

  /** A whole number, quoted or not. */
  long number(Field field) {
    int at = valueAt[field.ordinal()];
    if (at == ABSENT) {
      throw new BenchFailure("Expected %s in the reply %s", field.key, this);
    }
    at += isAt(at, '"') ? 1 : 0;
    boolean negative = isAt(at, '-');
    int first = negative ? at + 1 : at;
    long value = 0;
    for (at = first; at < headerBytes && header[at] >= '0' && header[at] <= '9'; at++) {
      value = value * 10 + (header[at] - '0');
    }
    if (at == first) {
      throw new BenchFailure("Expected a number for %s in the reply %s", field.key, this);
    }
    return negative ? -value : value;
  }

  String remark() {
    return text(Field.REMARK);
  }

  /** A string with its JSON escapes left in, or nothing. */
  String text(Field field) {
    int at = valueAt[field.ordinal()];
    if (at == ABSENT || !isAt(at, '"')) {
      return "";
    }
    int end = at + 1;
    while (end < headerBytes && header[end] != '"') {
      end += header[end] == '\\' ? 2 : 1;
    }
    return new String(header, at + 1, Math.min(end, headerBytes) - at - 1, UTF_8);
  }

  /** The body, from the buffer's position to its limit. */
  ByteBuffer body() {
    return body;
  }

  @Override
  public String toString() {
    return new String(header, 0, headerBytes, UTF_8);
  }

  /** Quotes within a string are escaped, so a quoted name before a colon is always a key. */
  private void findValues() {
    Arrays.fill(valueAt, ABSENT);
    for (int word = 0; word < headerBytes; word += Long.BYTES) {
      for (long colons = colonsIn(word); colons != 0; colons &= colons - 1) {
        int at = word + Long.numberOfTrailingZeros(colons) / Byte.SIZE;
        if (at >= 2 && at < headerBytes) {
          noteKeyBefore(at);
        }
      }
    }
  }

  /** The top bit of each byte that is a colon. Eight at a time, to spare the CPU. */
  private long colonsIn(int word) {
    long zeroAtColons = (long) WORDS.get(header, word) ^ COLONS;
    return ~(((zeroAtColons & LOW_BITS) + LOW_BITS) | zeroAtColons | LOW_BITS);
  }

  private void noteKeyBefore(int colon) {
    for (int rest = FIELDS_BY_LAST_LETTER[header[colon - 2] & 0xFF]; rest != 0; rest &= rest - 1) {
      int i = Integer.numberOfTrailingZeros(rest);
      byte[] key = FIELDS[i].quoted;
      int from = colon - key.length;
      if (from >= 0
          && header[from + 1] == key[1]
          && Arrays.equals(header, from, colon, key, 0, key.length)) {
        valueAt[i] = colon + 1;
        return;
      }
    }
  }

  private boolean isAt(int at, char expected) {
    return at < headerBytes && header[at] == expected;
  }
}
