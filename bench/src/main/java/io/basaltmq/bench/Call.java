package io.basaltmq.bench;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One request of a {@link Lane}, and what becomes of its reply. */
interface Call {
  /** Something that has requests to make, now or later. */
  interface Source {
    @Nullable Call next();

    /** The broker made a request on the lane. */
    default void asked(Reply request) {}
  }

  void put(ByteBuffer out, int opaque);

  void answered(Reply reply, long latencyNanos);
}
