package io.basaltmq.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.store.file.engine.EngineFamily;
import io.basaltmq.store.rocksdb.RowEngineContract;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

class TransactionTableTest extends RowEngineContract<Long, Transaction, TransactionTable> {
  private long nextId;

  @Override
  protected EngineFamily<Long, Transaction, TransactionTable> family(RocksRuntime rocks) {
    return TransactionTable.engines(rocks);
  }

  @Override
  protected Transaction newRow() {
    long id = nextId++;
    return new Transaction(
        id,
        id + 1,
        id,
        "topic",
        "group" + random.nextInt(12),
        9,
        Stage.UNCHECKED,
        random.nextInt(99),
        0);
  }

  /** Half of them keep their place, as a carry does. */
  @Override
  protected Transaction changed(Transaction row) {
    return random.nextBoolean()
        ? row.at(nextId++)
        : row.waiting(
            Stage.ofCode(random.nextInt(Stage.values().length)),
            random.nextInt(99),
            row.checks() + 1);
  }

  @Override
  protected void checkLookups(TransactionTable table) throws IOException {
    Map<Lane, NavigableSet<Lane.Place>> lanes = new HashMap<>();
    model
        .values()
        .forEach(
            row -> lanes.computeIfAbsent(row.lane(), lane -> new TreeSet<>()).add(row.place()));
    assertThat(table.lanes()).isEqualTo(lanes.keySet());
    assertThat(table.places(new Lane(Stage.CHECKED, "unknown"), Lane.Place.FIRST, 9)).isEmpty();
    for (Map.Entry<Lane, NavigableSet<Lane.Place>> lane : lanes.entrySet()) {
      var from = new Lane.Place(random.nextInt(99), 0);
      assertThat(table.places(lane.getKey(), from, 300))
          .isEqualTo(lane.getValue().tailSet(from).stream().limit(300).toList());
    }
  }
}
