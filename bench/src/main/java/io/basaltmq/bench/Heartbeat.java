package io.basaltmq.bench;

import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Makes a lane a member of a group, and keeps it one. */
final class Heartbeat implements Call, Call.Source {
  /** The Java client's period. A broker drops a client after two silent minutes. */
  static final Duration PERIOD = Duration.ofSeconds(30);

  private final String body;
  private long dueNanos = System.nanoTime();
  private boolean isMember;

  Heartbeat(String body) {
    this.body = body;
  }

  boolean isMember() {
    return isMember;
  }

  @Override
  public @Nullable Call next() {
    return System.nanoTime() - dueNanos >= 0 ? this : null;
  }

  @Override
  public void put(ByteBuffer out, int opaque) {
    dueNanos = System.nanoTime() + PERIOD.toNanos();
    Requests.putFrame(out, Requests.heartbeat(opaque), body);
  }

  @Override
  public void answered(Reply reply, long latencyNanos) {
    if (reply.code() != Reply.SUCCESS) {
      throw new BenchFailure("The broker answered a heartbeat with %s", reply);
    }
    isMember = true;
  }
}
