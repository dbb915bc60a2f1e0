package io.basaltmq.remoting.transport;

import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Frame;

/** Serves a request where it lies. It runs on the event loop, so it must not block. */
@FunctionalInterface
public interface FrameHandler {
  /** A thrown {@link Refusal} becomes the reply. */
  void handle(Frame request, Connection connection);

  /** The frames that were at hand have all been handled: the time to pass on what was gathered. */
  default void endOfRun() {}
}
