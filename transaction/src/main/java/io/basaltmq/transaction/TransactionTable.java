package io.basaltmq.transaction;

import io.basaltmq.store.file.engine.EngineFamily;
import io.basaltmq.store.file.engine.EngineKind;
import io.basaltmq.store.file.engine.RowEngine;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** An engine that stores transactions by id and by lane. It needs each {@link RowChange#before}. */
public interface TransactionTable extends RowEngine<Long, Transaction> {
  /** Up to this many of a lane's places, from this one on. */
  List<Lane.Place> places(Lane lane, Lane.Place from, int countMax) throws IOException;

  /** The lanes that are not empty. */
  Set<Lane> lanes() throws IOException;

  /** Both engines, for an {@link EngineSwitch}. */
  static EngineFamily<Long, Transaction, TransactionTable> engines(RocksRuntime rocks) {
    return new EngineFamily<>(
        "transactions",
        (kind, directory) ->
            kind == EngineKind.ROCKSDB
                ? new TransactionalMessageRocksDBService(rocks, directory)
                : new TransactionFiles(directory),
        Transaction::id,
        0L,
        Long.MAX_VALUE);
  }
}
