package io.basaltmq.broker;

import io.basaltmq.broker.backup.BackupRequests;
import io.basaltmq.broker.backup.MetadataExports;
import io.basaltmq.broker.redrive.RedriveRequests;
import io.basaltmq.remoting.transport.Routes;
import java.util.concurrent.Executor;

/** Wires the requests that bring data back: the backup's, and those that redrive dead letters. */
final class Backups {
  private Backups() {}

  static void wire(Core core, Routes routes, Executor disk) {
    var exports = new MetadataExports(core.storage().metadata(), core.offsets());
    new BackupRequests(core.store().log(), exports).addTo(routes, disk);
    new RedriveRequests(core.store(), core.topics(), core.groups(), core.offsets())
        .addTo(routes, disk);
  }
}
