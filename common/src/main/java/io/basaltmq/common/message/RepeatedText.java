package io.basaltmq.common.message;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A property's value that is mostly the same from record to record, and then shares its string. */
public final class RepeatedText {
  private String text = "";
  private byte[] bytes = new byte[0];

  public void read(PropertyCursor pair) {
    if (!pair.valueEquals(bytes)) {
      text = pair.value();
      bytes = text.getBytes(UTF_8);
    }
  }

  public String text() {
    return text;
  }
}
