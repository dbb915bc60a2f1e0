package io.basaltmq.store.file.retention;

import java.util.concurrent.CompletableFuture;

/** Something that is owed from old segments, and must be appended again before they go. */
@FunctionalInterface
public interface Carrier {
  /**
   * Begins to append what is owed from below the floor, without blocking. The result completes when
   * all of it is in the log.
   */
  CompletableFuture<?> carryFromBelow(long floor);
}
