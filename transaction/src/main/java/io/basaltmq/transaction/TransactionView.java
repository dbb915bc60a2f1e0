package io.basaltmq.transaction;

import com.google.common.collect.Comparators;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.pending.PendingCounts;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.file.view.View;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the log into a table. A transaction that opens and ends within a run never gets there.
 */
public final class TransactionView implements View {
  /** What a change takes, here and again in the engine's batch. */
  private static final int CHANGE_BYTES = 320;

  private static final int EXPIRED_PER_SLICE = 4096;

  private final TransactionTable table;
  private final PendingCounts counts = new PendingCounts();
  private final TransactionRecords records = new TransactionRecords();
  private Map<Long, TransactionTable.Change> changes = new LinkedHashMap<>();
  private volatile BiConsumer<Lane, Lane.Place> onPlaced = (lane, place) -> {};

  /** Moves only after the counts, so that whoever sees it also sees those. */
  private volatile long checkpoint;

  public TransactionView(TransactionTable table) throws IOException {
    this.table = table;
    load();
  }

  private void load() throws IOException {
    counts.load(table.tallies());
    checkpoint = table.checkpoint();
  }

  TransactionTable table() {
    return table;
  }

  PendingCounts counts() {
    return counts;
  }

  /** After each commit, the listener gets the lowest place that it filled in each lane. */
  void onPlaced(BiConsumer<Lane, Lane.Place> listener) {
    onPlaced = listener;
  }

  @Override
  public String name() {
    return "the transactions";
  }

  @Override
  public long checkpoint() {
    return checkpoint;
  }

  @Override
  public void apply(MessageRecord record, @Nullable Marker marker) throws IOException {
    switch (record.link()) {
      case HALF -> replace(record.logOffset(), records.in(record));
      case HALF_COPY -> replace(record.linkedId(), records.in(record));
      case COMMIT, COMMIT_AS_TIMER -> replace(record.linkedId(), null);
      default -> {
        if (marker != null) {
          apply(marker, record.logOffset());
        }
      }
    }
  }

  private void apply(Marker marker, long logOffset) throws IOException {
    switch (marker.kind()) {
      case TOPIC_CREATED, TOPIC_DELETED -> counts.reset(marker.subject(), logOffset);
      case TRANSACTION_ROLLED_BACK, TRANSACTION_DROPPED ->
          replace(TransactionRecords.idEndedBy(marker), null);
      case TRANSACTIONS_CHECKED -> {
        for (TransactionRecords.Check check : TransactionRecords.checksIn(marker)) {
          TransactionTable.Change change = changeOf(check.id());
          Transaction now = change.after();
          if (now != null) {
            note(check.id(), change, now.waiting(check.stage(), check.since(), check.checks()));
          }
        }
      }
      default -> {}
    }
  }

  private void replace(long id, @Nullable Transaction next) throws IOException {
    note(id, changeOf(id), next);
  }

  /** A row may be absent in a rebuild, when its half message has expired. */
  private TransactionTable.Change changeOf(long id) throws IOException {
    TransactionTable.Change change = changes.get(id);
    if (change != null) {
      return change;
    }
    Transaction stored = id < checkpoint ? table.get(id).orElse(null) : null;
    return new TransactionTable.Change(stored, stored);
  }

  private void note(long id, TransactionTable.Change change, @Nullable Transaction next) {
    Transaction now = change.after();
    boolean willBeOpen = next != null && next.isOpen();
    if (now != null && now.isOpen()) {
      if (!willBeOpen) {
        counts.remove(now.topic(), id);
      }
    } else if (next != null && willBeOpen) {
      counts.add(next.topic());
    }
    if (change.before() == null && next == null) {
      changes.remove(id);
    } else {
      changes.put(id, new TransactionTable.Change(change.before(), next));
    }
  }

  @Override
  public long uncommittedBytes() {
    return (long) changes.size() * CHANGE_BYTES;
  }

  @Override
  public void commit(long newCheckpoint) throws IOException {
    table.commit(changes.values(), counts.uncommitted(), newCheckpoint);
    counts.commit();
    checkpoint = newCheckpoint;
    Map<Lane, Lane.Place> lowest = new HashMap<>();
    for (TransactionTable.Change change : changes.values()) {
      Transaction after = change.after();
      if (after != null) {
        lowest.merge(after.lane(), after.place(), Comparators::min);
      }
    }
    changes = new LinkedHashMap<>();
    lowest.forEach(onPlaced);
  }

  @Override
  public boolean expireBelow(long floor) throws IOException {
    for (Lane.Place parked : table.places(Lane.PARKED, Lane.Place.FIRST, EXPIRED_PER_SLICE)) {
      if (parked.since() < floor) {
        replace(parked.id(), null);
      }
    }
    int expired = changes.size();
    if (expired > 0) {
      commit(checkpoint);
    }
    return expired < EXPIRED_PER_SLICE;
  }

  @Override
  public void flush() throws IOException {
    table.flush();
  }

  @Override
  public void realign(long logStart, long logEnd) throws IOException {
    table.startOver(logStart);
    load();
  }
}
