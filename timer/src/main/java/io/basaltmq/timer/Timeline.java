package io.basaltmq.timer;

import io.basaltmq.store.file.engine.EngineFamily;
import io.basaltmq.store.file.engine.EngineKind;
import io.basaltmq.store.file.engine.RowEngine;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.util.List;

/** An engine that stores pending timers in firing order. It needs no {@link RowChange#before}. */
public interface Timeline extends RowEngine<TimerKey, Timer> {
  /** The timers with this handle hash that are due within these times. */
  List<Timer> findByHandle(int handleHash, long fromDueAt, long toDueAt) throws IOException;

  /** Both engines, for an {@link EngineSwitch}. */
  static EngineFamily<TimerKey, Timer, Timeline> engines(RocksRuntime rocks) {
    return new EngineFamily<>(
        "timers",
        (kind, directory) ->
            kind == EngineKind.ROCKSDB
                ? new TimerMessageRocksDBStore(rocks, directory)
                : new TimerWheel(directory),
        Timer::key,
        TimerKey.firstAt(0),
        TimerKey.END);
  }
}
