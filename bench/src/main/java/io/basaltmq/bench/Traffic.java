package io.basaltmq.bench;

import java.nio.ByteBuffer;

/** What a {@link Pipeline} sends, and what becomes of the replies. */
interface Traffic {
  int NOTHING = -1;
  int REQUEST_BYTES_MAX = 2048;

  /**
   * Appends one frame for this connection to {@code out}, and returns a tag that comes back with
   * its reply. Returns {@link #NOTHING} if there is nothing to send until the next reply.
   */
  int request(int connection, int opaque, ByteBuffer out);

  void reply(int tag, Reply reply, long latencyNanos);

  /** The broker made a request of its own. */
  default void asked(Reply request) {}
}
