package io.basaltmq.transaction;

import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Each transaction as of the log's end, for the owner's thread: the owner's own changes until the
 * view has applied them, else the table, else a half message that is too new for it.
 */
final class TransactionStates {
  /** A change that is in the log below this offset. Null means that the transaction has ended. */
  private record Recent(long id, @Nullable Transaction now, long logEnd) {}

  private final TransactionView view;
  private final LiveQueue halfQueue;
  private final LogReader log;
  private final LongSupplier logEnd;
  private final TransactionRecords records = new TransactionRecords();
  private final Map<Long, Recent> recent = new HashMap<>();
  private final Deque<Recent> inLogOrder = new ArrayDeque<>();
  private final Set<Long> proposed = new HashSet<>();

  TransactionStates(TransactionView view, LiveQueue halfQueue, LogReader log, LongSupplier logEnd) {
    this.view = view;
    this.halfQueue = halfQueue;
    this.log = log;
    this.logEnd = logEnd;
  }

  /** The id may be anything. */
  @Nullable Transaction find(long id) throws IOException {
    Recent change = recent.get(id);
    if (change != null) {
      return change.now;
    }
    if (id < view.checkpoint()) {
      return view.get(id).orElse(null);
    }
    MessageRecord record = log.probe(id);
    // A body can hold a forged record, so only the queue can vouch for one.
    boolean genuine =
        record != null && OffsetLookup.logOffsetOf(halfQueue, record.queueOffset()) == id;
    return record != null && genuine && record.link() == Link.HALF ? records.in(record) : null;
  }

  /** Whether a change to it is on its way. It may yet fail, so nothing else may build on it. */
  boolean isChanging(long id) {
    return proposed.contains(id);
  }

  /** {@link #changed} or {@link #unchanged} must follow. */
  void changing(long id) {
    proposed.add(id);
  }

  void changed(long id, @Nullable Transaction now) {
    var change = new Recent(id, now, logEnd.getAsLong());
    proposed.remove(id);
    recent.put(id, change);
    inLogOrder.add(change);
  }

  void unchanged(long id) {
    proposed.remove(id);
  }

  void forgetApplied() {
    long applied = view.checkpoint();
    while (!inLogOrder.isEmpty() && inLogOrder.element().logEnd <= applied) {
      Recent change = inLogOrder.remove();
      recent.remove(change.id, change);
    }
  }

  boolean remembersAny() {
    return !inLogOrder.isEmpty();
  }
}
