package io.basaltmq.broker.core.pop;

import io.basaltmq.store.rocksdb.metadata.Delivery;
import io.basaltmq.store.rocksdb.metadata.PopRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One group's unacknowledged messages in one queue. Most are acknowledged before they reach
 * RocksDB.
 */
final class InFlight {
  private static final long NEVER = Long.MAX_VALUE;
  private static final long LOOK_AHEAD_MILLIS = 1000;

  private final long id;
  private final PopRows rows;
  private final AtomicLong youngOfAll;

  /** In the order of their offsets, which are all above the stored ones. */
  private Map<Long, Delivery> young = new LinkedHashMap<>();

  private long storedCount;

  // Lower bounds, from which scans begin so that they meet no tombstones.
  private long youngVisibleFrom = NEVER;
  private long storedVisibleFrom = NEVER;
  private long storedOffsetFrom;

  /** {@code youngOfAll} counts what all queues hold in memory. */
  InFlight(long id, PopRows rows, AtomicLong youngOfAll) {
    this.id = id;
    this.rows = rows;
    this.youngOfAll = youngOfAll;
  }

  void load() {
    rows.scanByOffset(
        id,
        0,
        stored -> {
          storedCount++;
          noteStored(stored);
          return true;
        });
  }

  long count() {
    return young.size() + storedCount;
  }

  int youngCount() {
    return young.size();
  }

  boolean hasStored() {
    return storedCount > 0;
  }

  boolean isYoung(long offset) {
    return young.containsKey(offset);
  }

  /** None is visible before this time. One need not be then. */
  long visibleFrom() {
    return Math.min(
        young.isEmpty() ? NEVER : youngVisibleFrom, storedCount == 0 ? NEVER : storedVisibleFrom);
  }

  /** Takes a first delivery, whose offset is above all others. */
  void add(Delivery delivery) {
    youngVisibleFrom = Math.min(young.isEmpty() ? NEVER : youngVisibleFrom, delivery.visibleAt());
    young.put(delivery.offset(), delivery);
    youngOfAll.incrementAndGet();
  }

  @Nullable Delivery find(long offset) {
    Delivery found = young.get(offset);
    return found != null || storedCount == 0 || offset < storedOffsetFrom
        ? found
        : rows.find(id, offset).orElse(null);
  }

  void remove(Delivery delivery) {
    if (young.remove(delivery.offset()) != null) {
      youngOfAll.decrementAndGet();
      return;
    }
    PopRows.Batch batch = rows.newBatch();
    batch.remove(id, delivery);
    batch.write();
    storedCount--;
  }

  void replace(Delivery before, Delivery after) {
    if (young.replace(after.offset(), after) != null) {
      youngVisibleFrom = Math.min(youngVisibleFrom, after.visibleAt());
      return;
    }
    PopRows.Batch batch = rows.newBatch();
    batch.remove(id, before);
    batch.add(id, after);
    batch.write();
    noteStored(after);
  }

  /** Some of those that are visible again. */
  List<Delivery> visible(long now, int countMax) {
    List<Delivery> found = new ArrayList<>();
    if (storedCount > 0 && storedVisibleFrom <= now) {
      long from = storedVisibleFrom;
      // No further, since the future is full of the tombstones of those that were acknowledged.
      storedVisibleFrom = now + LOOK_AHEAD_MILLIS;
      rows.scanByTime(
          id,
          from,
          storedVisibleFrom,
          stored -> {
            noteStored(stored);
            return stored.visibleAt() <= now && found.add(stored) && found.size() < countMax;
          });
    }
    if (found.isEmpty() && !young.isEmpty() && youngVisibleFrom <= now) {
      youngVisibleFrom = young.values().stream().mapToLong(Delivery::visibleAt).min().orElseThrow();
      young.values().stream()
          .filter(each -> each.visibleAt() <= now)
          .limit(countMax)
          .forEach(found::add);
    }
    return found;
  }

  /** Those with the lowest offsets, in order. */
  List<Delivery> first(int countMax) {
    List<Delivery> found = new ArrayList<>();
    if (storedCount > 0) {
      rows.scanByOffset(
          id, storedOffsetFrom, stored -> found.add(stored) && found.size() < countMax);
      storedOffsetFrom = found.isEmpty() ? storedOffsetFrom : found.get(0).offset();
    }
    young.values().stream().limit(countMax - found.size()).forEach(found::add);
    return found;
  }

  /** The lowest offset, from this one on, that is only in memory. */
  OptionalLong firstYoungFrom(long offset) {
    return young.keySet().stream()
        .mapToLong(Long::longValue)
        .filter(each -> each >= offset)
        .findFirst();
  }

  /** Moves those below this offset into RocksDB, with the rest of the batch. */
  void storeBelow(long offset, PopRows.Batch batch) {
    List<Delivery> moved =
        young.values().stream().takeWhile(each -> each.offset() < offset).toList();
    moved.forEach(each -> batch.add(id, each));
    batch.write();
    moved.forEach(
        each -> {
          young.remove(each.offset());
          noteStored(each);
        });
    storedCount += moved.size();
    youngOfAll.addAndGet(-moved.size());
    if (young.isEmpty()) {
      // A map keeps its largest table.
      young = new LinkedHashMap<>();
    }
  }

  void dropAll(PopRows.Batch batch) {
    if (storedCount > 0) {
      batch.removeDeliveries(id);
    }
    batch.write();
    youngOfAll.addAndGet(-young.size());
    young.clear();
    storedCount = 0;
  }

  private void noteStored(Delivery stored) {
    storedVisibleFrom = Math.min(storedVisibleFrom, stored.visibleAt());
  }
}
