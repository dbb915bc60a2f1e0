package io.basaltmq.store.file.write;

import com.google.common.base.Ticker;
import io.basaltmq.common.lifecycle.Worker;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Batches that are in the log and wait for it to be synced, oldest first. */
public final class SyncWaiters {
  private record Waiter(AppendBatch batch, long logEnd, long sinceNanos) {}

  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private final AppendRing ring;
  private final Ticker ticker;

  public SyncWaiters(AppendRing ring, Ticker ticker) {
    this.ring = ring;
    this.ticker = ticker;
  }

  synchronized void add(AppendBatch batch, long logEnd) {
    waiters.add(new Waiter(batch, logEnd, ticker.read()));
  }

  synchronized boolean isEmpty() {
    return waiters.isEmpty();
  }

  void releaseUpTo(long flushed) {
    for (AppendBatch batch; (batch = takeFirstIf(first -> first.logEnd <= flushed)) != null; ) {
      ring.complete(batch);
    }
  }

  /** Gives up on those that have waited too long, and says when the next will have. */
  long expire(Duration timeout) {
    if (isEmpty()) {
      return Worker.UNTIL_SIGNALLED;
    }
    long cutoff = ticker.read() - timeout.toNanos();
    for (AppendBatch batch;
        (batch = takeFirstIf(first -> first.sinceNanos - cutoff <= 0)) != null; ) {
      batch.timeOut();
      ring.complete(batch);
    }
    synchronized (this) {
      Waiter first = waiters.peek();
      return first == null
          ? Worker.UNTIL_SIGNALLED
          : TimeUnit.NANOSECONDS.toMillis(first.sinceNanos - cutoff) + 1;
    }
  }

  private synchronized @Nullable AppendBatch takeFirstIf(Predicate<Waiter> condition) {
    Waiter first = waiters.peek();
    return first != null && condition.test(first) ? waiters.remove().batch : null;
  }
}
