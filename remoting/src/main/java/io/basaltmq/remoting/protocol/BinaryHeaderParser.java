package io.basaltmq.remoting.protocol;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/**
 * Reads the binary header: int16 code, int8 language, int16 version, int32 opaque, int32 flag, the
 * int32-prefixed remark, then an int32-prefixed run of (int16-prefixed name, int32-prefixed value).
 */
final class BinaryHeaderParser {
  private BinaryHeaderParser() {}

  static void parse(Header header, int length) {
    ByteBuffer in = ByteBuffer.wrap(header.text, 0, length);
    try {
      header.code = in.getShort();
      header.languageCode = in.get();
      header.version = in.getShort();
      header.opaque = in.getInt();
      header.flag = in.getInt();
      header.remarkAt = skip(in, in.getInt());
      header.remarkEnd = in.position();
      int fieldsAt = skip(in, in.getInt());
      in.limit(in.position()).position(fieldsAt);
      while (in.hasRemaining()) {
        int nameAt = skip(in, in.getShort());
        int nameEnd = in.position();
        int valueAt = skip(in, in.getInt());
        // This codec writes an absent value as an empty one.
        if (nameEnd > nameAt && in.position() > valueAt) {
          header.addField(nameAt, nameEnd, valueAt, in.position());
        }
      }
    } catch (BufferUnderflowException e) {
      throw new MalformedFrameException("a binary header ends early");
    }
  }

  /** Passes over some bytes, and returns where they start. */
  private static int skip(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new MalformedFrameException(
          "a binary header states a length of "
              + length
              + " with "
              + in.remaining()
              + " bytes left");
    }
    int start = in.position();
    in.position(start + length);
    return start;
  }
}
