package io.basaltmq.broker.core.pop;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Guards one subscription, so that no session's thread waits for RocksDB or the disk. Work in
 * memory synchronizes on this, and goes ahead only if it {@link #isFree}. Work that may block holds
 * no monitor that the other kind takes, and runs one piece at a time.
 */
final class PopLock {
  private final Object blocking = new Object();
  private final Executor inTurn;

  /** The pieces of work that may block, and are running or waiting to. */
  private volatile int claims;

  PopLock(Executor pool) {
    this.inTurn = MoreExecutors.newSequentialExecutor(pool);
  }

  /** It stays true while the caller holds the monitor, unless the caller itself begins work. */
  boolean isFree() {
    return claims == 0;
  }

  /** Whether this thread is doing work that may block. */
  boolean mayBlock() {
    return claims > 0 && Thread.holdsLock(blocking);
  }

  /** Does the work on this thread, which may wait for its turn. */
  @CanIgnoreReturnValue
  <T> T call(Supplier<T> work) {
    claim(1);
    try {
      synchronized (blocking) {
        return work.get();
      }
    } finally {
      claim(-1);
    }
  }

  /** Does the work on the pool. Whatever is asked for meanwhile follows it there, in order. */
  <T> CompletableFuture<T> later(Supplier<T> work) {
    claim(1);
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            // Its own claim waits for the monitor, which whoever asked may still hold.
            return call(work);
          } finally {
            claim(-1);
          }
        },
        inTurn);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the monitor.
  private synchronized void claim(int change) {
    claims += change;
  }
}
