package io.basaltmq.remoting.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** The name of a header field, encoded once. It is plain ASCII that JSON need not escape. */
public final class FieldName {
  final byte[] bytes;
  private final String name;

  public FieldName(String name) {
    this.name = name;
    this.bytes = name.getBytes(US_ASCII);
  }

  @Override
  public String toString() {
    return name;
  }
}
