package io.basaltmq.store.rocksdb.metadata;

import io.basaltmq.store.rocksdb.db.Changes;
import io.basaltmq.store.rocksdb.db.Codec;
import io.basaltmq.store.rocksdb.db.Database;
import io.basaltmq.store.rocksdb.db.Family;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * The cursors of groups that pop, and their messages in flight, under an id for each group and
 * queue. For any thread. A failure is an {@link UncheckedIOException}.
 */
public final class PopRows {
  private record ByOffset(long id, long offset) {}

  private record ByTime(long id, long visibleAt, long offset) {}

  private interface Call {
    void run() throws IOException;
  }

  private static final Codec<Delivery> DELIVERY =
      new Codec<>(
          (row, out) -> {
            out.putLong(row.offset());
            out.putLong(row.popTime());
            out.putLong(row.visibleAt());
            out.putInt(row.attempts());
          },
          in -> new Delivery(in.getLong(), in.getLong(), in.getLong(), in.getInt()));
  private static final Family<Long, PopCursor> CURSORS =
      new Family<>("pop cursors", Codec.LONG, PopCursor.CODEC);
  private static final Family<ByOffset, Delivery> BY_OFFSET =
      new Family<>(
          "pops by offset",
          new Codec<>(
              (key, out) -> {
                out.putLong(key.id);
                out.putLong(key.offset);
              },
              in -> new ByOffset(in.getLong(), in.getLong())),
          DELIVERY);
  private static final Family<ByTime, Delivery> BY_TIME =
      new Family<>(
          "pops by time",
          new Codec<>(
              (key, out) -> {
                out.putLong(key.id);
                out.putLong(key.visibleAt);
                out.putLong(key.offset);
              },
              in -> new ByTime(in.getLong(), in.getLong(), in.getLong())),
          DELIVERY);
  static final List<Family<?, ?>> FAMILIES = List.of(CURSORS, BY_OFFSET, BY_TIME);

  private final Database database;

  PopRows(Database database) {
    this.database = database;
  }

  /** In the order of their ids. */
  public void forEachCursor(BiConsumer<Long, PopCursor> visitor) {
    unchecked(() -> database.forEach(CURSORS, visitor));
  }

  public Optional<Delivery> find(long id, long offset) {
    try {
      return database.get(BY_OFFSET, new ByOffset(id, offset));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Visits them from this offset on, until the visitor returns false. */
  public void scanByOffset(long id, long from, Predicate<Delivery> visitor) {
    unchecked(
        () ->
            database.scan(
                BY_OFFSET,
                new ByOffset(id, from),
                new ByOffset(id + 1, 0),
                (key, row) -> visitor.test(row)));
  }

  /**
   * Visits those that are visible from one time up to, and without, another, soonest first, until
   * the visitor returns false.
   */
  public void scanByTime(long id, long from, long to, Predicate<Delivery> visitor) {
    unchecked(
        () ->
            database.scan(
                BY_TIME,
                new ByTime(id, from, 0),
                new ByTime(id, to, 0),
                (key, row) -> visitor.test(row)));
  }

  public Batch newBatch() {
    return new Batch();
  }

  private static void unchecked(Call call) {
    try {
      call.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Changes that are written together. They survive a kill at once, and a power cut after the
   * metadata's next flush.
   */
  public final class Batch {
    private final Changes changes = database.newChanges();

    private Batch() {}

    public void put(long id, PopCursor cursor) {
      changes.put(CURSORS, id, cursor);
    }

    public void add(long id, Delivery delivery) {
      changes.put(BY_OFFSET, new ByOffset(id, delivery.offset()), delivery);
      changes.put(BY_TIME, new ByTime(id, delivery.visibleAt(), delivery.offset()), delivery);
    }

    public void remove(long id, Delivery delivery) {
      changes.delete(BY_OFFSET, new ByOffset(id, delivery.offset()));
      changes.delete(BY_TIME, new ByTime(id, delivery.visibleAt(), delivery.offset()));
    }

    public void removeCursor(long id) {
      changes.delete(CURSORS, id);
    }

    public void removeDeliveries(long id) {
      changes.deleteRange(BY_OFFSET, new ByOffset(id, 0), new ByOffset(id + 1, 0));
      changes.deleteRange(BY_TIME, new ByTime(id, 0, 0), new ByTime(id + 1, 0, 0));
    }

    public void write() {
      if (changes.count() > 0) {
        unchecked(() -> database.write(changes));
      }
    }
  }
}
