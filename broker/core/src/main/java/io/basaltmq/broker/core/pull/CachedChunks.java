package io.basaltmq.broker.core.pull;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Remembers for a moment which chunks of the log are wholly in the page cache. Asking the kernel
 * once for a chunk costs far less than touching each record in it. For any thread.
 */
final class CachedChunks {
  static final int CHUNK_BYTES = 256 << 10;

  private static final int SLOTS = 1 << 12;
  private static final long TRUSTED_NANOS = Duration.ofSeconds(1).toNanos();

  /** Says whether these bytes of the log are all in memory. */
  @FunctionalInterface
  interface Kernel {
    boolean isCached(long logOffset, int bytes);
  }

  private record Answer(long chunk, long askedAtNanos, boolean cached) {}

  private final AtomicReferenceArray<@Nullable Answer> answers = new AtomicReferenceArray<>(SLOTS);

  boolean hold(long logOffset, int bytes, long nowNanos, Kernel kernel) {
    long last = (logOffset + bytes - 1) / CHUNK_BYTES;
    for (long chunk = logOffset / CHUNK_BYTES; chunk <= last; chunk++) {
      if (!isCached(chunk, nowNanos, kernel)) {
        return false;
      }
    }
    return true;
  }

  private boolean isCached(long chunk, long nowNanos, Kernel kernel) {
    int slot = (int) (chunk % SLOTS);
    Answer known = answers.get(slot);
    if (known == null || known.chunk != chunk || nowNanos - known.askedAtNanos >= TRUSTED_NANOS) {
      known = new Answer(chunk, nowNanos, kernel.isCached(chunk * CHUNK_BYTES, CHUNK_BYTES));
      answers.set(slot, known);
    }
    return known.cached;
  }
}
