package io.basaltmq.broker.remoting.admin;

import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.transport.Routes;

/** Times a request that changes metadata. */
final class Timed {
  /** Takes the nanoseconds, and whether the request succeeded. */
  @FunctionalInterface
  interface Listener {
    void took(long nanos, boolean succeeded);
  }

  private Timed() {}

  static Routes.Handler handler(Activity activity, Listener listener, Routes.Handler handler) {
    return (request, peer) -> {
      long began = activity.nowNanos();
      boolean succeeded = false;
      try {
        Command reply = handler.handle(request, peer);
        succeeded = true;
        return reply;
      } finally {
        listener.took(activity.nowNanos() - began, succeeded);
      }
    };
  }
}
