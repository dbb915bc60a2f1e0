package io.basaltmq.broker.core.stats;

/** What a sent message asks for. */
public enum MessageKind {
  NORMAL,
  FIFO,
  DELAY,
  TRANSACTION
}
