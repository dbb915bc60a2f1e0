package io.basaltmq.broker.core.admin;

import io.basaltmq.broker.core.client.Session;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.file.StoreLayout;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogReader;
import java.io.IOException;
import java.util.UUID;

/** Gives a backup the log and the metadata of a running broker, piece by piece. */
public final class BackupReads {
  public static final int PIECE_BYTES = 1 << 20;

  private final String run = UUID.randomUUID().toString();
  private final CommitLog log;
  private final MetadataExports exports;

  public BackupReads(CommitLog log, MetadataExports exports) {
    this.log = log;
    this.exports = exports;
  }

  public BackupAdmin.State state() {
    return new BackupAdmin.State(
        run, StoreLayout.FORMAT, log.segmentBytes(), log.start(), log.confirmed());
  }

  /** It blocks. */
  public byte[] readLog(BackupAdmin.LogRange range) {
    checkRun(range.run());
    if (range.from() < 0 || range.from() >= range.to() || range.to() > log.confirmed()) {
      throw Refusal.invalid(
          "cannot read from offset %d to %d of a log that ends at %d",
          range.from(), range.to(), log.confirmed());
    }
    try (LogReader reader = log.reader()) {
      return reader.copyBytes(range.from(), (int) Math.min(PIECE_BYTES, range.to() - range.from()));
    }
  }

  /** It blocks. */
  public byte[] readMetadata(BackupAdmin.MetadataPage wanted, Session reader) throws IOException {
    checkRun(wanted.run());
    // Half, since the last row of a page passes its size.
    return exports.page(reader, wanted.page(), PIECE_BYTES / 2);
  }

  private void checkRun(String expected) {
    if (!run.equals(expected)) {
      throw Refusal.invalid("the broker has restarted since this backup began");
    }
  }
}
