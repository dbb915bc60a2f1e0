package io.basaltmq.bench;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Random;

/**
 * A small message whose body says which it is and when it is due, since a timer or a transaction
 * has no queue offset to be known by when it is acknowledged.
 *
 * @param dueMillis {@link #NOT_A_TIMER}, or the due time
 */
record Parcel(int cohort, int index, long dueMillis) {
  static final int BODY_BYTES = 256;
  static final long NOT_A_TIMER = 0;

  private static final int RECORD_BODY_AT = 88;
  private static final int NOISE_AT = 2 * Integer.BYTES + Long.BYTES;
  private static final int NOISE_BYTES = BODY_BYTES - NOISE_AT;
  private static final int WINDOWS = 8191;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final ByteBuffer NOISE = noise();

  /** Reads the commit-log record at this position, between IPv4 hosts. */
  static Parcel inRecord(ByteBuffer records, int at) {
    int bodyAt = at + RECORD_BODY_AT;
    if (records.limit() - bodyAt < BODY_BYTES
        || records.getInt(at) < RECORD_BODY_AT + BODY_BYTES
        || records.getInt(bodyAt - Integer.BYTES) != BODY_BYTES) {
      throw new BenchFailure("The broker sent a record that is not of the size that was sent.");
    }
    ByteBuffer body = records.slice(bodyAt, BODY_BYTES);
    var parcel = new Parcel(body.getInt(), body.getInt(), body.getLong());
    if (!body.equals(parcel.window())) {
      throw new BenchFailure("The body of %s has changed.", parcel);
    }
    return parcel;
  }

  void putBody(ByteBuffer out) {
    out.putInt(cohort).putInt(index).putLong(dueMillis).put(window());
  }

  String uniqueKey() {
    return Messages.KEY_PREFIX + HEX.toHexDigits((short) cohort) + HEX.toHexDigits(index);
  }

  int queue() {
    return index % Workload.QUEUES;
  }

  private ByteBuffer window() {
    return NOISE.slice(Math.floorMod(index, WINDOWS), NOISE_BYTES);
  }

  private static ByteBuffer noise() {
    byte[] bytes = new byte[WINDOWS + NOISE_BYTES];
    new Random(1).nextBytes(bytes);
    return ByteBuffer.wrap(bytes);
  }
}
