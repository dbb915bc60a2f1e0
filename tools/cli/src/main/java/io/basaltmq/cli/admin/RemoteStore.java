package io.basaltmq.cli.admin;

import io.basaltmq.broker.core.admin.BackupAdmin;
import io.basaltmq.cli.client.Broker;
import io.basaltmq.cli.client.ClusterConnections;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.store.rocksdb.backup.BackupSource;
import java.io.IOException;
import java.io.OutputStream;

/** A running broker's store, read over the wire. */
public final class RemoteStore implements BackupSource {
  private final ClusterConnections session;
  private final Broker broker;
  private final String run;

  public RemoteStore(ClusterConnections session, Broker broker) throws IOException {
    this.session = session;
    this.broker = broker;
    this.run = askState().run();
  }

  @Override
  public State state() throws IOException {
    BackupAdmin.State state = askState();
    if (!state.run().equals(run)) {
      throw new IOException("Broker " + broker.name() + " has restarted since this backup began.");
    }
    return new State(state.storeFormat(), state.segmentBytes(), state.logStart(), state.logEnd());
  }

  @Override
  public byte[] readLog(long from, long to) throws IOException {
    return ask(RequestCode.BACKUP_READ_LOG, new BackupAdmin.LogRange(run, from, to));
  }

  @Override
  public void copyMetadata(OutputStream out) throws IOException {
    byte[] rows;
    int page = 0;
    do {
      rows = ask(RequestCode.BACKUP_READ_METADATA, new BackupAdmin.MetadataPage(run, page++));
      out.write(rows);
    } while (rows.length > 0);
  }

  private BackupAdmin.State askState() throws IOException {
    return session
        .call(broker, Command.of(RequestCode.BACKUP_STATE))
        .header(BackupAdmin.State.class);
  }

  private byte[] ask(int code, Object header) throws IOException {
    return session.call(broker, Command.of(code).withHeader(header)).body();
  }
}
