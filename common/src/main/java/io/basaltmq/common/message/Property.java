package io.basaltmq.common.message;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/** The message properties that the broker reads or writes, under RocketMQ's names. */
public enum Property {
  TAGS("TAGS"),
  KEYS("KEYS"),
  UNIQUE_KEY("UNIQ_KEY"),
  CLUSTER("CLUSTER"),
  POP_HANDLE("POP_CK"),
  CHECKSUM("__CRC32#"),
  DELAY_LEVEL("DELAY"),
  DELAY_SECONDS("TIMER_DELAY_SEC"),
  DELAY_MILLIS("TIMER_DELAY_MS"),
  DELIVER_AT("TIMER_DELIVER_MS"),
  TRANSACTIONAL("TRAN_MSG"),
  LITE_TOPIC("__LITE_TOPIC"),
  PRIORITY("_SYS_MSG_PRIORITY_"),
  /** Any name that the broker passes on unread. */
  OTHER("");

  static final byte NAME_END = 1;
  static final byte VALUE_END = 2;

  private static final Property[] ALL = values();

  @SuppressWarnings("ImmutableEnumChecker") // Never handed out.
  private final byte[] bytes;

  private final String wireName;

  Property(String wireName) {
    this.wireName = wireName;
    this.bytes = wireName.getBytes(US_ASCII);
  }

  public String wireName() {
    return wireName;
  }

  /** Writes the name and its separator. The value and {@link #endValue} follow. */
  public void beginValue(ByteSink out) {
    out.put(bytes);
    out.putByte(NAME_END);
  }

  public static void endValue(ByteSink out) {
    out.putByte(VALUE_END);
  }

  static Property named(byte[] text, int from, int to) {
    for (Property property : ALL) {
      byte[] name = property.bytes;
      if (name.length == to - from && Arrays.equals(name, 0, name.length, text, from, to)) {
        return property;
      }
    }
    return OTHER;
  }
}
