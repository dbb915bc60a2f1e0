package io.basaltmq.broker.remoting.admin;

import io.basaltmq.broker.core.admin.BackupAdmin;
import io.basaltmq.broker.core.admin.BackupReads;
import io.basaltmq.broker.remoting.client.RemotingSessions;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.concurrent.Executor;

/** Serves the requests of {@link BackupReads}. */
public final class BackupRequests {

  private final BackupReads reads;
  private final RemotingSessions sessions;

  public BackupRequests(BackupReads reads, RemotingSessions sessions) {
    this.reads = reads;
    this.sessions = sessions;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.on(
        RequestCode.BACKUP_STATE, (request, peer) -> Command.success().withHeader(reads.state()));
    routes.reserveReply(
        BackupReads.PIECE_BYTES, RequestCode.BACKUP_READ_LOG, RequestCode.BACKUP_READ_METADATA);
    routes.onBlocking(
        RequestCode.BACKUP_READ_LOG,
        disk,
        (request, peer) ->
            Command.success().withBody(reads.readLog(request.header(BackupAdmin.LogRange.class))));
    routes.onBlocking(
        RequestCode.BACKUP_READ_METADATA,
        disk,
        (request, peer) ->
            Command.success()
                .withBody(
                    reads.readMetadata(
                        request.header(BackupAdmin.MetadataPage.class), sessions.of(peer))));
  }
}
