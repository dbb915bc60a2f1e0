package io.basaltmq.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static final int SEEDS_BY_DEFAULT = 300;

  @Test
  void nothingIsLostOrDoubled() throws IOException {
    long seeds = Long.getLong("simulation.seeds", SEEDS_BY_DEFAULT);
    Counts counts = Seeds.run(Long.getLong("simulation.first", 1), seeds);
    counts.byName().forEach((name, count) -> System.out.printf("%,12d %s%n", count, name));
    if (seeds >= SEEDS_BY_DEFAULT) {
      assertThat(counts.byName())
          .doesNotContainValue(0L)
          .containsKeys(
              "power cuts",
              "kills",
              "crashes within a file operation",
              "failed writes",
              "failed syncs",
              "writes to a full disk",
              "engine switches",
              "segments deleted",
              "unsynced records lost",
              "messages that ended RECALLED",
              "messages that ended ROLLED_BACK",
              "messages that ended PARKED",
              "index files emptied, cut or removed",
              "logs damaged and repaired",
              "seeds on RocksDB");
    }
  }

  @Test
  void aSeedRepeats() throws IOException {
    assertThat(Seeds.run(1, 10).byName()).isEqualTo(Seeds.run(1, 10).byName());
  }
}
