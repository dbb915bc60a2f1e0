package io.basaltmq.store.file.write;

import com.google.common.base.Ticker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.lifecycle.Worker;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Batches that are in the log and wait for it to be synced or copied, oldest first. */
public final class Waiters {
  private record Waiter(AppendBatch batch, long logEnd, long sinceNanos) {}

  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private final Ticker ticker;
  private final AppendStatus timedOut;
  private final ObjLongConsumer<AppendBatch> next;

  /** {@code next} gets each batch whose wait is over, with the log's end after it. */
  public Waiters(Ticker ticker, AppendStatus timedOut, ObjLongConsumer<AppendBatch> next) {
    this.ticker = ticker;
    this.timedOut = timedOut;
    this.next = next;
  }

  /** Says whether it is the only one. */
  @CanIgnoreReturnValue
  synchronized boolean add(AppendBatch batch, long logEnd) {
    waiters.add(new Waiter(batch, logEnd, ticker.read()));
    return waiters.size() == 1;
  }

  synchronized boolean isEmpty() {
    return waiters.isEmpty();
  }

  void releaseUpTo(long logOffset) {
    for (Waiter done; (done = takeFirstIf(first -> first.logEnd <= logOffset)) != null; ) {
      next.accept(done.batch, done.logEnd);
    }
  }

  void failAll(String cause) {
    for (Waiter lost; (lost = takeFirstIf(first -> true)) != null; ) {
      lost.batch.leaveInDoubt(cause);
      next.accept(lost.batch, lost.logEnd);
    }
  }

  /** Gives up on those that have waited too long, and says when the next will have. */
  long expire(Duration timeout) {
    if (isEmpty()) {
      return Worker.UNTIL_SIGNALLED;
    }
    long cutoff = ticker.read() - timeout.toNanos();
    for (Waiter late; (late = takeFirstIf(first -> first.sinceNanos - cutoff <= 0)) != null; ) {
      late.batch.fallShort(timedOut);
      next.accept(late.batch, late.logEnd);
    }
    synchronized (this) {
      Waiter first = waiters.peek();
      return first == null
          ? Worker.UNTIL_SIGNALLED
          : TimeUnit.NANOSECONDS.toMillis(first.sinceNanos - cutoff) + 1;
    }
  }

  private synchronized @Nullable Waiter takeFirstIf(Predicate<Waiter> condition) {
    Waiter first = waiters.peek();
    return first != null && condition.test(first) ? waiters.remove() : null;
  }
}
