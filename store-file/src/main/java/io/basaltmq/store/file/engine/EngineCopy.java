package io.basaltmq.store.file.engine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * The other engine, while it is built from the rows of the one in charge. Rows below its cursor
 * have been copied, and get every later change. The rest are copied as they are by then.
 */
final class EngineCopy<K extends Comparable<K>, R, E extends RowEngine<K, R>> {
  private static final int ROWS_PER_SLICE = 4096;

  private final EngineFamily<K, R, E> family;
  private final E source;
  private final E target;
  private final long rowsExpected;
  private K cursor;
  private long rowsCopied;

  EngineCopy(EngineFamily<K, R, E> family, E source, E target) throws IOException {
    this.family = family;
    this.source = source;
    this.target = target;
    this.cursor = family.firstKey();
    this.rowsExpected =
        source.tallies().values().stream()
            .mapToLong(tally -> tally.pending() + tally.orphans())
            .sum();
    target.startOver(source.origin());
  }

  E target() {
    return target;
  }

  int percent() {
    return (int) Math.min(99, 100 * rowsCopied / Math.max(1, rowsExpected));
  }

  void forward(Collection<RowChange<K, R>> changes, long checkpoint) throws IOException {
    target.commit(
        changes.stream().filter(change -> change.key().compareTo(cursor) < 0).toList(),
        Map.of(),
        checkpoint);
  }

  /** Says whether the target now equals the source, durably. */
  boolean copySlice() throws IOException {
    List<RowChange<K, R>> rows = new ArrayList<>();
    source.scan(
        cursor,
        family.endKey(),
        row ->
            rows.add(new RowChange<>(family.keyOf().apply(row), null, row))
                && rows.size() <= ROWS_PER_SLICE);
    if (rows.size() > ROWS_PER_SLICE) {
      cursor = rows.remove(ROWS_PER_SLICE).key();
      target.commit(rows, Map.of(), source.checkpoint());
      rowsCopied += rows.size();
      return false;
    }
    target.commit(rows, source.tallies(), source.checkpoint());
    target.flush();
    return true;
  }
}
