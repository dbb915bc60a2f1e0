package io.basaltmq.cli.store;

import io.basaltmq.cli.text.Amounts;
import io.basaltmq.cli.text.Times;
import io.basaltmq.store.rocksdb.backup.Manifest;
import java.nio.file.Path;
import java.time.Instant;

/** What {@code backup} and {@code restore} say of a backup. */
public record BackupSummary(
    String backup, int format, long takenAtMillis, long logStart, long logEnd) {
  public BackupSummary(Path directory, Manifest manifest) {
    this(
        directory.toString(),
        Manifest.FORMAT,
        manifest.takenAt().toEpochMilli(),
        manifest.logStart(),
        manifest.logEnd());
  }

  public String describe(Times times) {
    return "%s of log, offsets %d to %d, as of %s"
        .formatted(
            Amounts.bytes(logEnd - logStart),
            logStart,
            logEnd,
            times.format(Instant.ofEpochMilli(takenAtMillis)));
  }
}
