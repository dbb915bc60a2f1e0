package io.basaltmq.transaction;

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
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The transaction table in RocksDB: one row by id, and one that is its place in a lane. */
public final class TransactionalMessageRocksDBService implements TransactionTable {
  private record Waiter(Lane lane, Lane.Place place) {}

  private static final Family<Long, Transaction> BY_ID =
      new Family<>("transactions", Codec.LONG, Transaction.CODEC);

  private static final Family<Waiter, byte[]> BY_LANE =
      new Family<>(
          "lanes",
          new Codec<>(
              (waiter, out) -> {
                out.putByte(waiter.lane.stage().code());
                Codec.SHORT_TEXT.write(waiter.lane.group(), out);
                out.putLong(waiter.place.since());
                out.putLong(waiter.place.id());
              },
              in ->
                  new Waiter(
                      new Lane(Stage.ofCode(in.get()), Codec.SHORT_TEXT.read(in)),
                      new Lane.Place(in.getLong(), in.getLong()))),
          Codec.BYTES);

  private static final byte[] NOTHING = new byte[0];
  private static final Waiter FIRST = new Waiter(new Lane(Stage.UNCHECKED, ""), Lane.Place.FIRST);
  private static final Waiter END = new Waiter(Lane.PARKED, Lane.Place.END);

  private final ViewDatabase database;

  private TransactionalMessageRocksDBService(ViewDatabase database) {
    this.database = database;
  }

  public static TransactionalMessageRocksDBService open(RocksRuntime runtime, Path directory)
      throws IOException {
    return new TransactionalMessageRocksDBService(
        ViewDatabase.ofIndex(runtime, directory, List.of(BY_ID, BY_LANE, TallyRows.FAMILY)));
  }

  @Override
  public long checkpoint() {
    return database.checkpoint();
  }

  @Override
  public Map<String, Tally> tallies() throws IOException {
    return TallyRows.read(database.rows());
  }

  @Override
  public void commit(Collection<Change> changes, Map<String, Tally> tallies, long checkpoint)
      throws IOException {
    Changes rows = database.rows().newChanges();
    for (Change change : changes) {
      Transaction before = change.before();
      Transaction after = change.after();
      // Deletions first: the old key may be the new one.
      if (before != null) {
        rows.delete(BY_LANE, new Waiter(before.lane(), before.place()));
      }
      if (after != null) {
        rows.put(BY_LANE, new Waiter(after.lane(), after.place()), NOTHING);
        rows.put(BY_ID, after.id(), after);
      } else if (before != null) {
        rows.delete(BY_ID, before.id());
      }
    }
    TallyRows.write(tallies, rows);
    database.commit(rows, checkpoint);
  }

  @Override
  public Optional<Transaction> get(long id) throws IOException {
    return database.rows().get(BY_ID, id);
  }

  @Override
  public void scan(long fromId, Predicate<Transaction> visitor) throws IOException {
    database.rows().scan(BY_ID, fromId, Long.MAX_VALUE, (id, row) -> visitor.test(row));
  }

  @Override
  public List<Lane.Place> places(Lane lane, Lane.Place from, int countMax) throws IOException {
    List<Lane.Place> places = new ArrayList<>();
    database
        .rows()
        .scan(
            BY_LANE,
            new Waiter(lane, from),
            new Waiter(lane, Lane.Place.END),
            (waiter, nothing) -> places.add(waiter.place) && places.size() < countMax);
    return places;
  }

  @Override
  public Set<Lane> lanes() throws IOException {
    Set<Lane> lanes = new HashSet<>();
    for (Optional<Lane> lane = laneFrom(FIRST);
        lane.isPresent();
        lane = laneFrom(new Waiter(lane.get(), Lane.Place.END))) {
      lanes.add(lane.get());
    }
    return lanes;
  }

  private Optional<Lane> laneFrom(Waiter from) throws IOException {
    List<Lane> first = new ArrayList<>();
    if (!from.equals(END)) {
      database.rows().scan(BY_LANE, from, END, (waiter, nothing) -> !first.add(waiter.lane));
    }
    return first.stream().findFirst();
  }

  @Override
  public void flush() throws IOException {
    database.rows().flush();
  }

  @Override
  public void startOver(long origin) throws IOException {
    database.startOver(origin);
  }

  @Override
  public void close() {
    database.close();
  }
}
