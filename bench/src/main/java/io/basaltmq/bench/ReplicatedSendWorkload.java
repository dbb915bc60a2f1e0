package io.basaltmq.bench;

import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import java.util.List;
import java.util.Map;

/** The {@link SendWorkload}, on a master that acknowledges only what its one slave has. */
record ReplicatedSendWorkload(SendWorkload sends) implements Workload {
  /** Without the second key, stock's SYNC_MASTER waits for nobody. */
  private static final Map<String, String> SYNC_MASTER =
      Map.of("brokerRole", "SYNC_MASTER", "inSyncReplicas", "2");

  @Override
  public String title() {
    return "replicated-" + sends.title() + ", to a master with one slave";
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return List.of(product.withDefaults(SYNC_MASTER, List.of()));
  }

  @Override
  public Figures measure(Site site) {
    try (Server slave = site.slaveStarter().get();
        Pipeline toMaster = site.connect(site.connections(), site.inFlightEach());
        Pipeline toSlave = Site.connect(slave, site.connections(), site.inFlightEach())) {
      try {
        Rig rig = site.rig(toMaster, slave, toSlave);
        if (slave.spec().product() == Product.STOCK) {
          // It would learn of the topic, and so serve the audit, only after a minute.
          new Admin(toSlave).createTopic(QUEUES);
        }
        SlaveStatus.awaitInSync(new Admin(toMaster), Site.PATIENCE);
        return sends.run(rig).figures();
      } catch (BenchFailure e) {
        throw new BenchFailure(
            "%s%nThe slave printed:%n%s", e.getMessage(), slave.output().strip());
      }
    }
  }
}
