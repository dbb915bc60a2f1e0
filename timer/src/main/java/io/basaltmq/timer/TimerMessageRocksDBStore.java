package io.basaltmq.timer;

import io.basaltmq.store.file.pending.Tally;
import io.basaltmq.store.rocksdb.db.Changes;
import io.basaltmq.store.rocksdb.db.Codec;
import io.basaltmq.store.rocksdb.db.Family;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import io.basaltmq.store.rocksdb.db.TallyRows;
import io.basaltmq.store.rocksdb.db.ViewDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The timeline in RocksDB: one row per timer, keyed by due time and id.
 *
 * <p>A second family finds a handle's timers without reading their neighbours. Its rows are only
 * hints, checked against the timeline, so firing need not delete them one by one: they go in wide
 * ranges, once nothing in their period is pending.
 */
public final class TimerMessageRocksDBStore implements Timeline {
  private static final int PERIOD_BITS = 14;

  private record Row(long location, int handleHash, String topic) {}

  private record Hint(long period, int handleHash, TimerKey timer) {
    static Hint lowest(long period, int handleHash) {
      return new Hint(period, handleHash, TimerKey.firstAt(0));
    }
  }

  private static final Codec<TimerKey> KEY =
      new Codec<>(
          (key, out) -> {
            out.putLong(key.dueAt());
            out.putLong(key.id());
          },
          in -> new TimerKey(in.getLong(), in.getLong()));

  private static final Family<TimerKey, Row> TIMERS =
      new Family<>(
          "timers",
          KEY,
          new Codec<>(
              (row, out) -> {
                out.putLong(row.location);
                out.putInt(row.handleHash);
                Codec.TEXT.write(row.topic, out);
              },
              in -> new Row(in.getLong(), in.getInt(), Codec.TEXT.read(in))));

  private static final Family<Hint, byte[]> HINTS =
      new Family<>(
          "handles",
          new Codec<>(
              (hint, out) -> {
                out.putLong(hint.period);
                out.putInt(hint.handleHash);
                KEY.write(hint.timer, out);
              },
              in -> new Hint(in.getLong(), in.getInt(), KEY.read(in))),
          Codec.BYTES);

  private static final byte[] NOTHING = new byte[0];
  private static final TimerKey END = TimerKey.firstAt(Long.MAX_VALUE);

  private final ViewDatabase database;

  // No timer lies in an earlier period than this, and no hint outside these.
  private long firstPeriod;
  private long lastPeriod = END.dueAt() >> PERIOD_BITS;

  private TimerMessageRocksDBStore(ViewDatabase database) {
    this.database = database;
  }

  public static TimerMessageRocksDBStore open(RocksRuntime runtime, Path directory)
      throws IOException {
    return new TimerMessageRocksDBStore(
        ViewDatabase.ofIndex(runtime, directory, List.of(TIMERS, HINTS, TallyRows.FAMILY)));
  }

  @Override
  public long checkpoint() {
    return database.checkpoint();
  }

  @Override
  public long origin() throws IOException {
    return database.origin();
  }

  @Override
  public Map<String, Tally> tallies() throws IOException {
    return TallyRows.read(database.rows());
  }

  @Override
  public void commit(Update update, long checkpoint) throws IOException {
    Changes changes = database.rows().newChanges();
    for (Timer timer : update.put()) {
      long period = timer.key().dueAt() >> PERIOD_BITS;
      firstPeriod = Math.min(firstPeriod, period);
      lastPeriod = Math.max(lastPeriod, period);
      changes.put(
          TIMERS, timer.key(), new Row(timer.location(), timer.handleHash(), timer.topic()));
      if (timer.handleHash() != Timer.NO_HANDLE) {
        changes.put(HINTS, new Hint(period, timer.handleHash(), timer.key()), NOTHING);
      }
    }
    update.removed().forEach(key -> changes.delete(TIMERS, key));
    TallyRows.write(update.tallies(), changes);
    database.commit(changes, checkpoint);
  }

  @Override
  public Optional<Timer> get(TimerKey key) throws IOException {
    return database.rows().get(TIMERS, key).map(row -> timer(key, row));
  }

  @Override
  public void scan(TimerKey from, TimerKey to, Predicate<Timer> visitor) throws IOException {
    if (from.isBefore(to)) {
      database.rows().scan(TIMERS, from, to, (key, row) -> visitor.test(timer(key, row)));
    }
  }

  @Override
  public List<Timer> findByHandle(int handleHash, long fromDueAt, long toDueAt) throws IOException {
    List<TimerKey> hinted = new ArrayList<>();
    for (long period = fromDueAt >> PERIOD_BITS; period <= toDueAt >> PERIOD_BITS; period++) {
      database
          .rows()
          .scan(
              HINTS,
              new Hint(period, handleHash, TimerKey.firstAt(fromDueAt)),
              new Hint(period, handleHash, new TimerKey(toDueAt, Long.MAX_VALUE)),
              (hint, nothing) -> hinted.add(hint.timer));
    }
    List<Timer> found = new ArrayList<>();
    for (TimerKey key : hinted) {
      get(key).ifPresent(found::add);
    }
    return found;
  }

  @Override
  public void flush() throws IOException {
    dropSpentHints();
    database.rows().flush();
  }

  private void dropSpentHints() throws IOException {
    if (firstPeriod > lastPeriod) {
      return;
    }
    long[] firstInUse = {lastPeriod + 1};
    scan(
        TimerKey.firstAt(firstPeriod << PERIOD_BITS),
        END,
        first -> {
          firstInUse[0] = first.key().dueAt() >> PERIOD_BITS;
          return false;
        });
    if (firstInUse[0] > firstPeriod) {
      Changes changes = database.rows().newChanges();
      changes.deleteRange(HINTS, Hint.lowest(firstPeriod, 0), Hint.lowest(firstInUse[0], 0));
      database.rows().write(changes);
      firstPeriod = firstInUse[0];
    }
    if (firstPeriod > lastPeriod) {
      firstPeriod = Long.MAX_VALUE;
      lastPeriod = 0;
    }
  }

  @Override
  public void startOver(long origin) throws IOException {
    database.startOver(origin);
  }

  private static Timer timer(TimerKey key, Row row) {
    return new Timer(key, row.location, row.topic, row.handleHash);
  }

  @Override
  public void close() {
    database.close();
  }
}
