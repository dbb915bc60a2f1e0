package io.basaltmq.transaction;

import io.basaltmq.store.file.queue.Queues;

/** Half messages that belong to no store. */
public final class LooseHalves {
  private LooseHalves() {}

  public static Halves create() {
    return new Halves(new Queues(null, 1).of("halves").queue(0));
  }
}
