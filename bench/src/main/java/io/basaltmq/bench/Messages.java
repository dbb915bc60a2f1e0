package io.basaltmq.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Random;

/** A message's key and body follow from its sequence number, so none has to be kept to check it. */
final class Messages {
  static final int BODY_BYTES = 1024;
  static final int KEY_BYTES = 32;

  /** The Java client's key is its address, process id and a hash, then a time and a counter. */
  static final String KEY_PREFIX = "7F00000115EF1DBD16A6";

  private static final long FIRST_TIME_AND_COUNTER = 0x1000_0000_0000L;
  private static final byte[] HEX = "0123456789ABCDEF".getBytes(US_ASCII);
  private static final int NOISE_BYTES = BODY_BYTES - Integer.BYTES;

  /** A prime, so that one queue's messages use every window whatever the number of queues. */
  private static final int WINDOWS = 8191;

  private final ByteBuffer noise = ByteBuffer.allocateDirect(WINDOWS + NOISE_BYTES);
  private final ByteBuffer window = noise.duplicate();

  Messages() {
    byte[] bytes = new byte[noise.capacity()];
    new Random(1).nextBytes(bytes);
    noise.put(0, bytes);
  }

  /** Completes the key at {@code keyAt}, whose {@link #KEY_PREFIX} is in place. */
  static void patchKey(byte[] target, int keyAt, int sequence) {
    long rest = FIRST_TIME_AND_COUNTER + sequence;
    for (int i = KEY_BYTES - 1; i >= KEY_PREFIX.length(); i--) {
      target[keyAt + i] = HEX[(int) (rest & 0xF)];
      rest >>>= 4;
    }
  }

  /** Appends the sequence number, then a stretch of noise that depends on it. */
  void putBody(ByteBuffer out, int sequence) {
    out.putInt(sequence);
    out.put(out.position(), noise, sequence % WINDOWS, NOISE_BYTES);
    out.position(out.position() + NOISE_BYTES);
  }

  static int sequenceOf(ByteBuffer bytes, int bodyAt) {
    return bytes.getInt(bodyAt);
  }

  boolean isBody(ByteBuffer bytes, int bodyAt, int sequence) {
    int from = sequence % WINDOWS;
    window.limit(from + NOISE_BYTES).position(from);
    return sequenceOf(bytes, bodyAt) == sequence
        && window.equals(bytes.slice(bodyAt + Integer.BYTES, NOISE_BYTES));
  }
}
