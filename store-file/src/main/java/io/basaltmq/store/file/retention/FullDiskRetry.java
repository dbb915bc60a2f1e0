package io.basaltmq.store.file.retention;

import com.google.common.base.Ticker;
import io.basaltmq.common.lifecycle.Pace;
import io.basaltmq.common.lifecycle.Worker;
import java.io.IOException;
import java.io.SyncFailedException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has a worker try again when it fails because the disk is full, instead of stopping the broker.
 * The worker's slice must be one that can be repeated after a failed write.
 */
public final class FullDiskRetry implements Worker {
  private static final Logger log = LoggerFactory.getLogger(FullDiskRetry.class);

  /** A write that has failed and been cleaned up can leave this much free. */
  private static final long FULL_BELOW_BYTES = 128 << 20;

  private static final Duration TRIAL_PERIOD = Duration.ofSeconds(10);

  /** RocksDB refuses writes until it has noticed that there is room again. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  private static final Duration RETRY_PERIOD = Duration.ofMillis(500);

  private final Worker worker;
  private final DiskUse.Gauge disk;
  private final Pace sinceFull;
  private final Pace sinceFailure;
  private boolean wasFull;
  private boolean failing;

  public FullDiskRetry(Worker worker, DiskUse.Gauge disk, Ticker ticker) {
    this.worker = worker;
    this.disk = disk;
    this.sinceFull = new Pace(ticker);
    this.sinceFailure = new Pace(ticker);
  }

  @Override
  public long runOnce() throws IOException {
    long untilRetry = failing ? sinceFailure.millisUntilDue(RETRY_PERIOD) : 0;
    if (untilRetry > 0) {
      return untilRetry;
    }
    try {
      long idleMillis = worker.runOnce();
      failing = false;
      return idleMillis;
    } catch (SyncFailedException e) {
      throw e;
    } catch (IOException e) {
      if (disk.read().freeBytes() < FULL_BELOW_BYTES
          || ((!wasFull || sinceFull.isDue(TRIAL_PERIOD)) && disk.refuses(FULL_BELOW_BYTES))) {
        wasFull = true;
        sinceFull.restart();
      } else if (!wasFull || sinceFull.isDue(GRACE)) {
        throw e;
      }
      if (!failing) {
        log.error("The disk is full, so this waits for room: {}", e.getMessage());
      }
      failing = true;
      sinceFailure.restart();
      return RETRY_PERIOD.toMillis();
    }
  }
}
