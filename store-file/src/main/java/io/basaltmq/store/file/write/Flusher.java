package io.basaltmq.store.file.write;

import com.google.common.base.Ticker;
import io.basaltmq.common.lifecycle.Pace;
import io.basaltmq.common.lifecycle.Signal;
import io.basaltmq.common.lifecycle.Worker;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.queue.Queues;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Syncs the log: at once for those who wait, so that one sync serves all who came during the last,
 * and otherwise on an interval. A failed sync is final, since the kernel may have dropped the
 * pages.
 */
public final class Flusher implements Worker {
  private static final Logger logger = LoggerFactory.getLogger(Flusher.class);

  /** Past this much, syncing early keeps both the disk and the applier evenly busy. */
  private static final long UNFLUSHED_BYTES_MAX = 64 << 20;

  private final CommitLog log;
  private final Queues queues;
  private final Waiters waiters;
  private final Supplier<FlushPolicy> policy;
  private final Pace flushes;
  private final Signal applier;
  private final Ticker ticker;
  private volatile LongConsumer syncListener = nanos -> {};
  private final AtomicLong wantedUpTo = new AtomicLong();
  private boolean spareFailed;

  public Flusher(
      CommitLog log,
      Queues queues,
      Waiters waiters,
      Supplier<FlushPolicy> policy,
      Ticker ticker,
      Signal applier) {
    this.log = log;
    this.queues = queues;
    this.waiters = waiters;
    this.policy = policy;
    this.flushes = new Pace(ticker);
    this.applier = applier;
    this.ticker = ticker;
  }

  /** The listener is told how many nanoseconds each sync took. */
  public void onSync(LongConsumer listener) {
    syncListener = listener;
  }

  /** Asks for a sync of the log below this offset. Raise the flusher's signal afterwards. */
  public void hurry(long logOffset) {
    wantedUpTo.accumulateAndGet(logOffset, Math::max);
  }

  /** Whether the next sync should not wait for the interval. */
  public boolean isUrgent() {
    long unflushed = log.end() - log.flushed();
    return !waiters.isEmpty()
        || wantedUpTo.get() > log.flushed()
        || unflushed >= UNFLUSHED_BYTES_MAX
        || (unflushed > 0 && queues.isTailFilling());
  }

  @Override
  public long runOnce() throws IOException {
    Duration interval = policy.get().interval();
    if (isUrgent() || flushes.isDue(interval)) {
      flush();
      prepareSpare();
    }
    return isUrgent() ? AGAIN : flushes.millisUntilDue(interval);
  }

  public void flush() throws IOException {
    flushes.restart();
    long before = log.flushed();
    long beganNanos = ticker.read();
    log.flush();
    waiters.releaseUpTo(log.flushed());
    if (log.flushed() > before) {
      applier.raise();
      syncListener.accept(ticker.read() - beganNanos);
    }
  }

  /** Without a spare the writer makes its own, or reports to senders why it cannot. */
  private void prepareSpare() {
    try {
      log.prepareSpare();
      spareFailed = false;
    } catch (IOException e) {
      if (!spareFailed) {
        logger.warn("Cannot prepare the next commit log segment: {}", e.toString());
      }
      spareFailed = true;
    }
  }
}
