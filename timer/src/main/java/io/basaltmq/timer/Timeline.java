package io.basaltmq.timer;

import io.basaltmq.store.file.pending.Tally;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * An engine that stores pending timers in firing order. One thread changes it. Any may read, and
 * sees at least every commit that had returned.
 */
public interface Timeline extends AutoCloseable {
  /**
   * What one run of the log changes.
   *
   * @param put new timers, and new locations of old ones
   * @param removed timers that may or may not be stored
   */
  record Update(Collection<Timer> put, Collection<TimerKey> removed, Map<String, Tally> tallies) {}

  long checkpoint();

  /** The log offset from which it was built. It has seen every timer that was set since. */
  long origin() throws IOException;

  Map<String, Tally> tallies() throws IOException;

  /** Stores the update and the checkpoint, atomically. */
  void commit(Update update, long checkpoint) throws IOException;

  Optional<Timer> get(TimerKey key) throws IOException;

  /**
   * Visits the timers from one key up to, and without, another, until the visitor returns false.
   */
  void scan(TimerKey from, TimerKey to, Predicate<Timer> visitor) throws IOException;

  /** The timers with this handle hash that are due within these times. */
  List<Timer> findByHandle(int handleHash, long fromDueAt, long toDueAt) throws IOException;

  /** Makes all that is committed survive a crash, and gives back space that is no longer needed. */
  void flush() throws IOException;

  /** Drops everything, to be built again from this log offset. */
  void startOver(long origin) throws IOException;

  @Override
  void close() throws IOException;
}
