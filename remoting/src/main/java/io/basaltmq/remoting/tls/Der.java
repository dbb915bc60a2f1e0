package io.basaltmq.remoting.tls;

import com.google.common.primitives.Bytes;
import java.util.Arrays;

/** As much of ASN.1's encoding as it takes to make a certificate and to wrap a key. */
// Measured: Bouncy Castle 1.83 adds 10 MB of jars, and 0.9 MB of heap even with TLS off.
final class Der {
  static final int INTEGER = 0x02;
  static final int BIT_STRING = 0x03;
  static final int OCTET_STRING = 0x04;
  static final int UTF8_STRING = 0x0C;
  static final int UTC_TIME = 0x17;
  static final int GENERALIZED_TIME = 0x18;
  static final int SEQUENCE = 0x30;
  static final int SET = 0x31;

  private static final int LONG_FORM = 0x80;

  private Der() {}

  /** One value of less than 64 KiB. */
  static byte[] of(int tag, byte[]... parts) {
    byte[] content = Bytes.concat(parts);
    int size = content.length;
    byte[] length;
    if (size < LONG_FORM) {
      length = new byte[] {(byte) size};
    } else if (size <= 0xFF) {
      length = new byte[] {(byte) (LONG_FORM | 1), (byte) size};
    } else {
      length = new byte[] {(byte) (LONG_FORM | 2), (byte) (size >> 8), (byte) size};
    }
    return Bytes.concat(new byte[] {(byte) tag}, length, content);
  }

  /** The first member of a sequence. That member must be shorter than 128 bytes. */
  static byte[] firstOf(byte[] sequence) {
    int start = 2 + ((sequence[1] & LONG_FORM) == 0 ? 0 : sequence[1] & 0x7F);
    return Arrays.copyOfRange(sequence, start, start + 2 + sequence[start + 1]);
  }
}
