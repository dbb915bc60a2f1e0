package io.basaltmq.transaction;

import io.basaltmq.store.file.pending.Tally;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An engine that stores transactions by id and by lane. One thread changes it. Any may read, and
 * sees at least every commit that had returned.
 */
public interface TransactionTable extends AutoCloseable {
  /** One transaction's row as it is stored, and as it is to be. Null means no row. */
  record Change(@Nullable Transaction before, @Nullable Transaction after) {}

  long checkpoint();

  Map<String, Tally> tallies() throws IOException;

  /** Stores the changes, the tallies and the checkpoint, atomically. */
  void commit(Collection<Change> changes, Map<String, Tally> tallies, long checkpoint)
      throws IOException;

  Optional<Transaction> get(long id) throws IOException;

  /** Visits the transactions from this id on, until the visitor returns false. */
  void scan(long fromId, Predicate<Transaction> visitor) throws IOException;

  /** Up to this many of a lane's places, from this one on. */
  List<Lane.Place> places(Lane lane, Lane.Place from, int countMax) throws IOException;

  /** The lanes that are not empty. */
  Set<Lane> lanes() throws IOException;

  /** Makes all that is committed survive a crash. */
  void flush() throws IOException;

  /** Drops everything, to be built again from this log offset. */
  void startOver(long origin) throws IOException;

  @Override
  void close() throws IOException;
}
