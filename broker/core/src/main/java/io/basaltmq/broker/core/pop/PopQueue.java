package io.basaltmq.broker.core.pop;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.index.QueueEngine;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.rocksdb.metadata.Delivery;
import io.basaltmq.store.rocksdb.metadata.PopCursor;
import io.basaltmq.store.rocksdb.metadata.PopRows;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One group's way through one queue. Its {@code PopSubscription}'s lock guards it. */
public final class PopQueue {
  /** The most that one pop takes, and so what an ordered queue has in flight. */
  public static final int BATCH_MAX = 32;

  private static final Logger logger = LoggerFactory.getLogger(PopQueue.class);
  private static final int SKIPPED_BYTES_MAX = 1 << 20;

  /** What passing over an entry by its tag counts as. */
  private static final int ENTRY_BYTES = 256;

  /** A batch of acknowledgements is a bit set from the lowest offset of its pop. */
  private static final long OFFSET_SPAN_MAX = 1 << 16;

  /** How long a spent message waits for another try at becoming a dead letter. */
  private static final long DEAD_LETTER_MILLIS = 10_000;

  /** Bounds one write to RocksDB, which an event loop may have to make. */
  private static final int YOUNG_MAX = 4096;

  /**
   * The {@code visibleAt} of an ordered message that is acknowledged while an earlier one is not.
   * It stays in flight, to follow that one if it returns.
   */
  private static final long ACKNOWLEDGED_EARLY = 0;

  private final long id;
  public final LiveQueue queue;
  private final PopCursor owner;
  private final PopRows rows;
  private final InFlight inFlight;
  private long next;
  private long nextAtLastSave;
  private long committed;
  private long savedNext = -1;
  private String attemptId = "";

  /** The offsets that are on their way to the dead letters. */
  private final Set<Long> givingUp = new HashSet<>();

  public PopQueue(long id, PopCursor cursor, LiveQueue queue, PopRows rows, AtomicLong youngOfAll) {
    this.id = id;
    this.queue = queue;
    this.owner = cursor;
    this.rows = rows;
    this.inFlight = new InFlight(id, rows, youngOfAll);
    this.next = cursor.next();
    this.nextAtLastSave = next;
    this.committed = cursor.committed();
  }

  public void load() {
    inFlight.load();
    savedNext = next;
  }

  public long next() {
    return next;
  }

  /** The consumer offset as this queue last set it. */
  public long committed() {
    return committed;
  }

  public long inFlightCount() {
    return inFlight.count();
  }

  public long backlog() {
    return Math.max(0, queue.maxOffset() - Math.max(next, queue.minOffset()));
  }

  /**
   * When such a pop may next find something, if nothing else happens. It may be the past, and may
   * be too early.
   */
  public long readyAt(boolean ordered) {
    boolean blocked = ordered && inFlight.count() > 0;
    return !blocked && next < queue.maxOffset() ? 0 : returnAt(ordered);
  }

  /** The same, for the messages in flight alone. */
  public long returnAt(boolean ordered) {
    if (ordered && inFlight.count() > 0) {
      return !givingUp.isEmpty()
          ? Long.MAX_VALUE
          : inFlight.first(BATCH_MAX).stream().mapToLong(Delivery::visibleAt).max().orElseThrow();
    }
    return mayGiveUpMore() ? inFlight.visibleFrom() : Long.MAX_VALUE;
  }

  private boolean mayGiveUpMore() {
    return givingUp.size() < BATCH_MAX;
  }

  public void take(Pop pop, PopBatch picks) {
    if (!takeReturns(pop, picks)) {
      int before = picks.picks.size();
      deliverNew(pop, picks);
      noteAttempt(pop, picks, before);
    }
    picks.rest += pop.ordered() ? 0 : backlog();
  }

  /** Takes only of the messages in flight, and says whether new ones must wait for those. */
  @CanIgnoreReturnValue
  public boolean takeReturns(Pop pop, PopBatch picks) {
    if (pop.ordered() && inFlight.count() > 0) {
      deliverAgainInOrder(pop, picks);
      return true;
    }
    int before = picks.picks.size();
    List<Delivery> visible =
        mayGiveUpMore() ? inFlight.visible(picks.popTime, picks.room(pop)) : List.of();
    if (visible.isEmpty()) {
      return false;
    }
    deliverAgain(
        visible.stream().sorted(Comparator.comparingLong(Delivery::offset)).toList(),
        true,
        pop,
        picks);
    noteAttempt(pop, picks, before);
    return true;
  }

  private void deliverAgainInOrder(Pop pop, PopBatch picks) {
    long now = picks.popTime;
    boolean repeated =
        givingUp.isEmpty() && !attemptId.isEmpty() && attemptId.equals(pop.attemptId());
    if (!repeated && returnAt(true) > now) {
      return;
    }
    int before = picks.picks.size();
    deliverAgain(inFlight.first(picks.room(pop)), !repeated, pop, picks);
    noteAttempt(pop, picks, before);
    // What the reply had no room for must follow it, whatever has been done with its old handle.
    int delivered = picks.picks.size() - before;
    for (Delivery left : inFlight.first(BATCH_MAX).stream().skip(delivered).toList()) {
      if (delivered > 0 && !givingUp.contains(left.offset())) {
        inFlight.replace(left, new Delivery(left.offset(), now, now, left.attempts()));
      }
    }
  }

  private void noteAttempt(Pop pop, PopBatch picks, int picksBefore) {
    if (picks.picks.size() > picksBefore) {
      attemptId = pop.attemptId();
    }
  }

  private void deliverNew(Pop pop, PopBatch picks) {
    next = Math.max(next, queue.minOffset());
    QueueEntries entries = picks.entries;
    while (picks.room(pop) > 0
        && picks.skippedBytes < SKIPPED_BYTES_MAX
        && next < queue.maxOffset()) {
      queue.read(
          next, picks.skippedBytes == 0 ? picks.room(pop) : QueueEngine.RUN_ENTRIES_MAX, entries);
      if (entries.count() == 0) {
        return;
      }
      for (int i = 0; i < entries.count(); i++, next++) {
        if (!picks.fits(pop, entries.size(i)) || picks.skippedBytes >= SKIPPED_BYTES_MAX) {
          return;
        }
        if (matches(pop.filter(), picks, i)) {
          inFlight.add(new Delivery(next, picks.popTime, picks.popTime + pop.invisibleMillis(), 1));
          picks.add(new PopBatch.Pick(queue.id(), next, entries.logOffset(i), entries.size(i), 0));
        }
      }
    }
  }

  private static boolean matches(MessageFilter filter, PopBatch picks, int entry) {
    if (!filter.matchesTag(picks.entries.tagHash(entry))) {
      picks.skippedBytes += ENTRY_BYTES;
      return false;
    }
    MessageRecord record = picks.log.read(picks.entries.logOffset(entry));
    if (record != null && filter.matchesProperties(record)) {
      return true;
    }
    picks.skippedBytes += picks.entries.size(entry) + filter.memoryBytes();
    return false;
  }

  private void deliverAgain(List<Delivery> deliveries, boolean counts, Pop pop, PopBatch picks) {
    long now = picks.popTime;
    for (Delivery before : deliveries) {
      queue.read(before.offset(), 1, picks.entries);
      MessageRecord record =
          picks.entries.count() == 0 ? null : picks.log.read(picks.entries.logOffset(0));
      if (record == null) {
        logger.warn(
            "Retention or a repair has taken offset {} of {}:{}, which {} had not acknowledged",
            before.offset(),
            owner.topic(),
            queue.id(),
            owner.group());
        inFlight.remove(before);
      } else if (counts
          && !isAcknowledged(before)
          && (long) record.reconsumeTimes() + before.attempts() > pop.group().retryMaxTimes()) {
        var spent =
            new Delivery(
                before.offset(),
                Math.max(now, before.popTime() + 1),
                now + DEAD_LETTER_MILLIS,
                before.attempts());
        inFlight.replace(before, spent);
        if (givingUp.add(before.offset())) {
          picks.spent.add(new PopBatch.Spent(this, before.offset(), record.logOffset()));
        }
        if (pop.ordered()) {
          return;
        }
      } else if (picks.fits(pop, record.size())
          && before.offset() - deliveries.get(0).offset() < OFFSET_SPAN_MAX) {
        int attempts = before.attempts() + (counts ? 1 : 0);
        inFlight.replace(
            before, new Delivery(before.offset(), now, now + pop.invisibleMillis(), attempts));
        picks.add(
            new PopBatch.Pick(
                queue.id(),
                before.offset(),
                record.logOffset(),
                record.size(),
                Math.max(0, attempts - 1)));
      } else {
        return;
      }
    }
  }

  /** If it has not become a dead letter, that is tried again when it is next visible. */
  public void endGivingUp(long offset, boolean isDeadLetter) {
    givingUp.remove(offset);
    Delivery delivery = isDeadLetter ? inFlight.find(offset) : null;
    if (delivery != null) {
      inFlight.remove(delivery);
      removeAcknowledged();
    }
  }

  /** False if the handle is not that of the message's latest delivery. */
  public boolean acknowledge(long offset, ReceiptHandle handle) {
    Delivery delivery = held(offset, handle.popTime());
    if (delivery == null) {
      return false;
    }
    if (!handle.ordered()) {
      inFlight.remove(delivery);
    } else if (inFlight.first(1).get(0).offset() == offset) {
      inFlight.remove(delivery);
      removeAcknowledged();
    } else {
      inFlight.replace(
          delivery,
          new Delivery(offset, delivery.popTime(), ACKNOWLEDGED_EARLY, delivery.attempts()));
    }
    return true;
  }

  /** Those that were acknowledged early, and no longer have an earlier message to wait for. */
  private void removeAcknowledged() {
    inFlight.first(BATCH_MAX).stream()
        .takeWhile(PopQueue::isAcknowledged)
        .forEach(inFlight::remove);
  }

  private static boolean isAcknowledged(Delivery delivery) {
    return delivery.visibleAt() == ACKNOWLEDGED_EARLY;
  }

  /**
   * Gives the delivery as it is now, or null if the handle is stale. An ordered one keeps its
   * handle.
   */
  public @Nullable Delivery hide(
      long offset, ReceiptHandle handle, long now, long millis, boolean uncounted) {
    Delivery before = held(offset, handle.popTime());
    if (before == null) {
      return null;
    }
    long popTime = handle.ordered() ? before.popTime() : Math.max(now, before.popTime() + 1);
    // Past its pop time, so that the next delivery has another.
    var after =
        new Delivery(
            offset,
            popTime,
            Math.max(now + millis, popTime + 1),
            Math.max(0, before.attempts() - (uncounted ? 1 : 0)));
    inFlight.replace(before, after);
    return after;
  }

  private @Nullable Delivery held(long offset, long popTime) {
    Delivery delivery = offset < committed || offset >= next ? null : inFlight.find(offset);
    return delivery != null && delivery.popTime() == popTime && !isAcknowledged(delivery)
        ? delivery
        : null;
  }

  /**
   * Stores what has been in flight since the last save, or all of it, and moves {@link #committed}
   * on. Says whether anything changed.
   */
  public boolean save(boolean all) {
    long boundary = all ? next : nextAtLastSave;
    long durableNext = inFlight.firstYoungFrom(boundary).orElse(next);
    long lowest = inFlight.count() == 0 ? next : inFlight.first(1).get(0).offset();
    boolean changed = durableNext != savedNext || lowest != committed;
    if (changed) {
      store(boundary, durableNext, lowest);
    }
    nextAtLastSave = next;
    return changed;
  }

  /** Frees its memory if it must, and leaves the consumer offset to the next save. */
  public void spillIfFull(boolean allAreFull) {
    if (inFlight.youngCount() > (allAreFull ? 0 : YOUNG_MAX)) {
      store(next, next, committed);
    }
  }

  private void store(long boundary, long durableNext, long lowest) {
    PopRows.Batch batch = rows.newBatch();
    batch.put(
        id,
        new PopCursor(
            owner.topic(),
            owner.topicBornAt(),
            owner.group(),
            queue.id(),
            durableNext,
            lowest,
            committed));
    inFlight.storeBelow(boundary, batch);
    savedNext = durableNext;
    committed = lowest;
  }

  public void drop() {
    PopRows.Batch batch = rows.newBatch();
    batch.removeCursor(id);
    inFlight.dropAll(batch);
  }
}
