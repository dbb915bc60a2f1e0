package io.basaltmq.remoting.transport;

/** Hears of each request that a server is done with, on the event loop. */
@FunctionalInterface
public interface ReplyListener {
  ReplyListener NONE = (caller, responseCode, held) -> {};

  /** {@code held} says whether the request was a long poll that had to wait. */
  void replied(Caller caller, int responseCode, boolean held);
}
