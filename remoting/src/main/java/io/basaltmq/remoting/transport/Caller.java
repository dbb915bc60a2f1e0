package io.basaltmq.remoting.transport;

import io.basaltmq.remoting.protocol.Frame;

/** What is needed to answer a request after its frame is gone. */
public record Caller(int opaque, boolean oneWay) {
  public static Caller of(Frame request) {
    return new Caller(request.opaque(), request.isOneWay());
  }
}
