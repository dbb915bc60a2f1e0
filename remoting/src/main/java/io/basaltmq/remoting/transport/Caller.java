package io.basaltmq.remoting.transport;

import io.basaltmq.remoting.protocol.Frame;

/**
 * What is needed to answer a request after its frame is gone.
 *
 * @param takenAtNanos by {@link System#nanoTime}
 */
public record Caller(int opaque, boolean oneWay, int requestCode, long takenAtNanos) {
  public static Caller of(Frame request) {
    return new Caller(request.opaque(), request.isOneWay(), request.code(), request.takenAtNanos());
  }
}
