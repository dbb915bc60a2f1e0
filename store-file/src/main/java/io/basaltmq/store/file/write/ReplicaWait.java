package io.basaltmq.store.file.write;

import com.google.common.base.Ticker;
import io.basaltmq.common.lifecycle.Signal;
import io.basaltmq.common.lifecycle.Worker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The last stage of an append: the wait until enough slaves have it. It holds no thread. */
public final class ReplicaWait {
  /** What a master asks of its slaves. For any thread. */
  public interface Quorum {
    boolean isRequired();

    /** Whether enough slaves are connected, and near enough to this offset to be waited for. */
    boolean isWithinReach(long logOffset);

    Duration timeout();
  }

  private final AppendRing ring;
  private final Signal writer;
  private final Waiters waiters;
  private final AtomicLong confirmed = new AtomicLong();
  private volatile @Nullable Quorum quorum;

  public ReplicaWait(AppendRing ring, Signal writer, Ticker ticker) {
    this.ring = ring;
    this.writer = writer;
    this.waiters =
        new Waiters(ticker, AppendStatus.COPY_TIMED_OUT, (batch, logEnd) -> ring.complete(batch));
  }

  public void require(Quorum required) {
    quorum = required;
  }

  /** Enough slaves have the log below this offset. */
  public void confirm(long logOffset) {
    waiters.releaseUpTo(confirmed.accumulateAndGet(logOffset, Math::max));
  }

  /** Takes a batch that is in the log, and as synced as it will get. */
  public void pass(AppendBatch batch, long logEnd) {
    Quorum now = quorum;
    if (now == null || !now.isRequired() || logEnd <= confirmed.get()) {
      ring.complete(batch);
    } else if (!now.isWithinReach(logEnd)) {
      batch.fallShort(AppendStatus.TOO_FEW_SLAVES);
      ring.complete(batch);
    } else {
      if (waiters.add(batch, logEnd)) {
        writer.raise();
      }
      // The confirmation may have come meanwhile.
      waiters.releaseUpTo(confirmed.get());
    }
  }

  /**
   * For the writer: gives up on those that have waited too long, and says when the next will have.
   */
  long expire() {
    Quorum now = quorum;
    return now == null ? Worker.UNTIL_SIGNALLED : waiters.expire(now.timeout());
  }
}
