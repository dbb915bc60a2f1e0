package io.basaltmq.timer;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.store.file.engine.EngineFamily;
import io.basaltmq.store.rocksdb.RowEngineContract;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;

class TimelineTest extends RowEngineContract<TimerKey, Timer, Timeline> {
  private static final long BURST_AT = 500_000;

  private long nextId;

  @Override
  protected EngineFamily<TimerKey, Timer, Timeline> family(RocksRuntime rocks) {
    return Timeline.engines(rocks);
  }

  @Override
  protected Timer newRow() {
    long dueAt = random.nextBoolean() ? BURST_AT : random.nextInt(1_000_000);
    int hash = random.nextInt(4) == 0 ? Timer.NO_HANDLE : (random.nextInt(40) - 20) | 1;
    return new Timer(new TimerKey(dueAt, nextId), nextId++, "topic" + random.nextInt(3), hash);
  }

  @Override
  protected Timer changed(Timer timer) {
    return new Timer(timer.key(), nextId++, timer.topic(), timer.handleHash());
  }

  @Override
  protected void checkLookups(Timeline timeline) throws IOException {
    for (int hash : new int[] {-7, 1, 999}) {
      long from = BURST_AT - random.nextInt(40_000);
      assertThat(Set.copyOf(timeline.findByHandle(hash, from, BURST_AT)))
          .isEqualTo(
              model.subMap(TimerKey.firstAt(from), TimerKey.firstAt(BURST_AT + 1)).values().stream()
                  .filter(timer -> timer.handleHash() == hash)
                  .collect(Collectors.toSet()));
    }
  }
}
