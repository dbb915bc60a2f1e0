package io.basaltmq.broker.remoting.admin;

import io.basaltmq.broker.core.admin.BackupAdmin;
import io.basaltmq.broker.core.admin.MetadataExports;
import io.basaltmq.broker.remoting.client.RemotingSessions;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.StoreLayout;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogReader;
import java.io.IOException;
import java.util.UUID;
import java.util.concurrent.Executor;

/** Serves the requests of {@link BackupAdmin}. */
public final class BackupRequests {
  private static final int PIECE_BYTES = 1 << 20;

  private final String run = UUID.randomUUID().toString();
  private final RemotingSessions sessions;
  private final CommitLog log;
  private final MetadataExports exports;

  public BackupRequests(RemotingSessions sessions, CommitLog log, MetadataExports exports) {
    this.sessions = sessions;
    this.log = log;
    this.exports = exports;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.on(RequestCode.BACKUP_STATE, (request, peer) -> state());
    routes.reserveReply(PIECE_BYTES, RequestCode.BACKUP_READ_LOG, RequestCode.BACKUP_READ_METADATA);
    routes.onBlocking(
        RequestCode.BACKUP_READ_LOG,
        disk,
        (request, peer) -> readLog(request.header(BackupAdmin.LogRange.class)));
    routes.onBlocking(
        RequestCode.BACKUP_READ_METADATA,
        disk,
        (request, peer) -> readMetadata(request.header(BackupAdmin.MetadataPage.class), peer));
  }

  private Command state() {
    return Command.success()
        .withHeader(
            new BackupAdmin.State(
                run, StoreLayout.FORMAT, log.segmentBytes(), log.start(), log.confirmed()));
  }

  private Command readLog(BackupAdmin.LogRange range) {
    checkRun(range.run());
    if (range.from() < 0 || range.from() >= range.to() || range.to() > log.confirmed()) {
      throw Refusal.invalid(
          "cannot read from offset %d to %d of a log that ends at %d",
          range.from(), range.to(), log.confirmed());
    }
    try (LogReader reader = log.reader()) {
      return Command.success()
          .withBody(
              reader.copyBytes(
                  range.from(), (int) Math.min(PIECE_BYTES, range.to() - range.from())));
    }
  }

  private Command readMetadata(BackupAdmin.MetadataPage wanted, Connection peer)
      throws IOException {
    checkRun(wanted.run());
    // Half, since the last row of a page passes its size.
    return Command.success()
        .withBody(exports.page(sessions.of(peer), wanted.page(), PIECE_BYTES / 2));
  }

  private void checkRun(String expected) {
    if (!run.equals(expected)) {
      throw Refusal.invalid("the broker has restarted since this backup began");
    }
  }
}
