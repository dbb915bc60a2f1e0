package io.basaltmq.transaction;

import com.google.common.collect.Comparators;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.engine.EngineSwitch;
import io.basaltmq.store.file.engine.RowChange;
import io.basaltmq.store.file.pending.PendingView;
import io.basaltmq.store.file.view.Marker;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the log into a table. A transaction that opens and ends within a run never gets there.
 */
public final class TransactionView extends PendingView<Long, Transaction, TransactionTable> {
  private static final int EXPIRED_PER_SLICE = 4096;

  private final TransactionRecords records = new TransactionRecords();
  private volatile BiConsumer<Lane, Lane.Place> onPlaced = (lane, place) -> {};

  public TransactionView(EngineSwitch<Long, Transaction, TransactionTable> engines)
      throws IOException {
    super("the transactions", engines);
  }

  List<Lane.Place> places(Lane lane, Lane.Place from, int countMax) throws IOException {
    return engines.read(table -> table.places(lane, from, countMax));
  }

  Set<Lane> lanes() throws IOException {
    return engines.read(TransactionTable::lanes);
  }

  /** After each commit, the listener gets the lowest place that it filled in each lane. */
  void onPlaced(BiConsumer<Lane, Lane.Place> listener) {
    onPlaced = listener;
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
      case TOPIC_CREATED, TOPIC_DELETED -> counts().reset(marker.subject(), logOffset);
      case TRANSACTION_ROLLED_BACK, TRANSACTION_DROPPED ->
          replace(TransactionRecords.idEndedBy(marker), null);
      case TRANSACTIONS_CHECKED -> {
        for (TransactionRecords.Check check : TransactionRecords.checksIn(marker)) {
          RowChange<Long, Transaction> change = changeOf(check.id());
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
  private RowChange<Long, Transaction> changeOf(long id) throws IOException {
    RowChange<Long, Transaction> change = changes.get(id);
    if (change != null) {
      return change;
    }
    Transaction stored = id < checkpoint() ? get(id).orElse(null) : null;
    return new RowChange<>(id, stored, stored);
  }

  private void note(long id, RowChange<Long, Transaction> change, @Nullable Transaction next) {
    Transaction now = change.after();
    boolean willBeOpen = next != null && next.isOpen();
    if (now != null && now.isOpen()) {
      if (!willBeOpen) {
        counts().remove(now.topic(), id);
      }
    } else if (next != null && willBeOpen) {
      counts().add(next.topic());
    }
    if (change.before() == null && next == null) {
      changes.remove(id);
    } else {
      changes.put(id, new RowChange<>(id, change.before(), next));
    }
  }

  @Override
  public void commit(long newCheckpoint) throws IOException {
    Map<Lane, Lane.Place> lowest = new HashMap<>();
    for (RowChange<Long, Transaction> change : changes.values()) {
      Transaction after = change.after();
      if (after != null) {
        lowest.merge(after.lane(), after.place(), Comparators::min);
      }
    }
    super.commit(newCheckpoint);
    lowest.forEach(onPlaced);
  }

  @Override
  public boolean expireBelow(long floor) throws IOException {
    for (Lane.Place parked : places(Lane.PARKED, Lane.Place.FIRST, EXPIRED_PER_SLICE)) {
      if (parked.since() < floor) {
        replace(parked.id(), null);
      }
    }
    int expired = changes.size();
    if (expired > 0) {
      commit(checkpoint());
    }
    return expired < EXPIRED_PER_SLICE;
  }
}
