package io.basaltmq.store.rocksdb.backup;

import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.store.file.StoreLayout;
import io.basaltmq.store.file.StoreUnderRestore;
import io.basaltmq.store.file.inspect.ProgressListener;
import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import io.basaltmq.store.rocksdb.metadata.MetadataStore;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Makes a store of a backup. The first start then builds the indexes from the log. */
public final class Restore {
  private static final int PIECE_BYTES = 1 << 20;

  private final BackupLayout backup;
  private final Manifest manifest;
  private final LogFiles log;
  private final ProgressListener onProgress;

  /** Throws unless the directory is a finished backup in a format that this version reads. */
  public Restore(Path directory, ProgressListener onProgress) throws IOException {
    this.backup = new BackupLayout(directory);
    this.manifest = Manifest.read(directory);
    this.log = new LogFiles(backup.log(), manifest.segmentBytes());
    this.onProgress = onProgress;
  }

  public Manifest manifest() {
    return manifest;
  }

  /** Compares every file with its checksum. */
  public void check() throws IOException {
    copy(backup.metadata(), OutputStream.nullOutputStream(), bytes -> {});
    for (long start = manifest.logStart(); start < manifest.logEnd(); start += log.segmentBytes()) {
      copySegment(start, OutputStream.nullOutputStream(), "Checking the backup");
    }
  }

  /** Checks the whole backup first, so that a damaged one leaves the store as it was. */
  public void into(StoreLayout store, RocksRuntime runtime) throws IOException {
    StoreUnderRestore.checkIsEmpty(store);
    check();
    try (var target = StoreUnderRestore.begin(store)) {
      try (var rows = new BufferedInputStream(Files.newInputStream(backup.metadata()))) {
        MetadataStore.restore(runtime, store.metadata(), rows);
      }
      var restored = new LogFiles(store.commitLog(), log.segmentBytes());
      for (long start = manifest.logStart();
          start < manifest.logEnd();
          start += log.segmentBytes()) {
        try (var out = new CheckedFile(restored.fileOf(start))) {
          copySegment(start, out, "Restoring the log");
        }
      }
      DurableFiles.syncDirectory(store.commitLog());
      target.finish(manifest.storeFormat(), manifest.segmentBytes());
    }
  }

  private void copySegment(long start, OutputStream out, String activity) throws IOException {
    copy(
        log.fileOf(start),
        out,
        bytes ->
            onProgress.reached(activity, start - manifest.logStart() + bytes, manifest.logBytes()));
  }

  private void copy(Path file, OutputStream out, LongConsumer copied) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("The backup is damaged: %s is missing.".formatted(file));
    }
    try (var in = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
      byte[] piece = new byte[(int) Math.min(PIECE_BYTES, Files.size(file) + 1)];
      long bytes = 0;
      for (int count; (count = in.read(piece)) >= 0; ) {
        out.write(piece, 0, count);
        bytes += count;
        copied.accept(bytes);
      }
      Long expected = manifest.checksums().get(file.getFileName().toString());
      if (expected == null || expected != in.getChecksum().getValue()) {
        throw new IOException(
            "The backup is damaged: %s does not match its checksum.".formatted(file));
      }
    }
  }
}
