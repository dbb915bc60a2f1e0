package io.basaltmq.broker.remoting.pull;

import com.google.common.base.Ticker;
import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.broker.core.pull.CachedChunks;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.QueueEntries;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps event loops off the disk. What lies behind a queue's memory tail may not be in the page
 * cache, so a pool's thread reads it first, with the entries and records that follow. For any
 * thread.
 */
public final class ReadAhead {
  /** One read. {@code group} is anything that tells its reader from the others. */
  public record Read(
      LiveQueue queue, Object group, long from, MessageFilter filter, int countMax, int bytesMax) {}

  /** What a group has had read. It completes with the last offset at which a read may begin. */
  private record Window(
      LiveQueue queue,
      Object group,
      long from,
      long openedAtNanos,
      CompletableFuture<Long> lastStart) {}

  private static final Logger logger = LoggerFactory.getLogger(ReadAhead.class);

  /** Readers that share a slot only cause more reading ahead. */
  private static final int SLOTS = 1 << 12;

  /** For so long, the kernel is trusted to keep what was read. */
  private static final long TRUSTED_NANOS = Duration.ofSeconds(5).toNanos();

  private static final long AHEAD_NANOS_MAX = Duration.ofMillis(5).toNanos();
  private static final int AHEAD_BYTES_MAX = 2 << 20;
  private static final int ENTRIES_PER_STEP = 256;
  private static final int ENTRIES_PER_CLOCK_READING = 16;

  private final CommitLog log;
  private final Executor pool;
  private final Ticker ticker;
  private final CachedChunks cached = new CachedChunks();
  private final AtomicReferenceArray<@Nullable Window> windows = new AtomicReferenceArray<>(SLOTS);

  public ReadAhead(CommitLog log, Executor pool, Ticker ticker) {
    this.log = log;
    this.pool = pool;
    this.ticker = ticker;
  }

  /**
   * Null if the read can go ahead now. Else it can when the result completes, which never fails.
   */
  public @Nullable CompletableFuture<?> prepare(Read read) {
    if (read.from >= read.queue.indexedOffset()) {
      return null;
    }
    int slot = (31 * read.group.hashCode() + read.queue.id()) & (SLOTS - 1);
    long now = ticker.read();
    Window last = windows.get(slot);
    if (last != null
        && last.queue.equals(read.queue)
        && last.group.equals(read.group)
        && now - last.openedAtNanos < TRUSTED_NANOS) {
      if (read.from >= last.from && read.from <= last.lastStart.getNow(-1L)) {
        return null;
      }
      if (read.from == last.from) {
        return last.lastStart;
      }
    }
    CompletableFuture<Long> lastStart =
        CompletableFuture.supplyAsync(() -> load(read), pool)
            .exceptionally(
                failure -> {
                  logger.debug("The read itself will meet this, and report it", failure);
                  return read.from;
                });
    windows.set(slot, new Window(read.queue, read.group, read.from, now, lastStart));
    return lastStart;
  }

  private long load(Read read) {
    long tail = read.queue.indexedOffset();
    long lastStart =
        touch(
            read,
            Math.max(read.from, read.queue.minOffset()),
            PullReader.SKIPPED_MAX,
            AHEAD_BYTES_MAX,
            AHEAD_NANOS_MAX);
    // Then all that a read from there can reach. A filter by properties reads what it passes over.
    boolean readsAll = read.filter.readsProperties();
    long end =
        touch(
            read,
            lastStart,
            read.countMax + (readsAll ? PullReader.SKIPPED_MAX : 0),
            read.bytesMax + (readsAll ? PullReader.SKIPPED_BYTES_MAX : 0L),
            Long.MAX_VALUE);
    return end >= tail ? Long.MAX_VALUE : lastStart;
  }

  /** Touches the records whose tags match, until any limit is reached. Returns the next offset. */
  private long touch(Read read, long from, int countMax, long bytesMax, long nanosMax) {
    long beganNanos = ticker.read();
    var entries = new QueueEntries(ENTRIES_PER_STEP);
    long next = from;
    int count = 0;
    long bytes = 0;
    try (LogReader reader = log.reader()) {
      CachedChunks.Kernel kernel = reader::isCached;
      do {
        read.queue.read(next, Math.min(ENTRIES_PER_STEP, countMax), entries);
        for (int i = 0; i < entries.count(); i++, next++) {
          if (count == countMax
              || bytes >= bytesMax
              || next - from - count >= PullReader.SKIPPED_MAX
              || (i % ENTRIES_PER_CLOCK_READING == 0 && ticker.read() - beganNanos > nanosMax)) {
            return next;
          }
          if (read.filter.matchesTag(entries.tagHash(i))) {
            if (!cached.hold(entries.logOffset(i), entries.size(i), beganNanos, kernel)) {
              reader.touch(entries.logOffset(i), entries.size(i));
            }
            count++;
            bytes += entries.size(i);
          }
        }
      } while (entries.count() > 0 && count < countMax);
    }
    return next;
  }
}
