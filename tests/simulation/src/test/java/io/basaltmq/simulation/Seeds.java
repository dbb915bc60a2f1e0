package io.basaltmq.simulation;

import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Runs a range of seeds in a scratch directory. */
final class Seeds {
  /** RocksDB takes far longer to open than a whole run on the file engines. */
  private static final int ROCKSDB_EVERY = 100;

  private Seeds() {}

  static Counts run(long first, long count) throws IOException {
    try (RocksRuntime rocks = RocksRuntime.load(Path.of("target/native"), 32 << 20)) {
      return run(first, count, Optional.of(rocks));
    }
  }

  /** For another class loader, since a native library loads only once. */
  static Counts runOnFiles(long count) throws IOException {
    return run(1, count, Optional.empty());
  }

  private static Counts run(long first, long count, Optional<RocksRuntime> rocks)
      throws IOException {
    var counts = new Counts();
    // RocksDB really syncs, which costs nothing in memory.
    Path memory = Path.of("/dev/shm");
    Path scratch =
        Files.isWritable(memory)
            ? Files.createTempDirectory(memory, "simulation")
            : Files.createTempDirectory("simulation");
    try {
      for (long seed = first; seed < first + count; seed++) {
        Optional<RocksRuntime> used = seed % ROCKSDB_EVERY == 0 ? rocks : Optional.empty();
        Simulation.run(seed, scratch.resolve("disk"), used, counts);
        counts.add(used.isPresent() ? "seeds on RocksDB" : "seeds on the file engines");
      }
    } finally {
      DurableFiles.deleteTree(scratch);
    }
    return counts;
  }
}
