package io.basaltmq.store.rocksdb.backup;

import java.nio.file.Path;

/** Where a backup's files lie. The names are part of its format. */
record BackupLayout(Path root) {
  /** Exists from the first step of a backup to its last. */
  Path unfinishedMark() {
    return root.resolve("UNFINISHED");
  }

  Path manifest() {
    return root.resolve("manifest");
  }

  Path metadata() {
    return root.resolve("metadata");
  }

  Path log() {
    return root.resolve("log");
  }
}
