package io.basaltmq.cli.store;

import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** RocksDB for a command, which may not write into the store to get it. */
final class Rocks {
  private static final long MEMORY_BYTES = 64 << 20;

  private Rocks() {}

  /** A library that is loaded no longer needs its file. */
  static RocksRuntime load() throws IOException {
    Path directory = Files.createTempDirectory("basalt-native");
    try {
      return RocksRuntime.load(directory, MEMORY_BYTES);
    } finally {
      DurableFiles.deleteTree(directory);
    }
  }
}
