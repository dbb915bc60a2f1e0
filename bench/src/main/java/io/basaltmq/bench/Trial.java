package io.basaltmq.bench;

import io.basaltmq.harness.Cluster;
import io.basaltmq.harness.Server;
import java.nio.file.Path;
import java.time.Duration;

/** Runs one workload on a fresh broker, whose files are deleted afterwards whatever happens. */
record Trial(
    Path directory, DiskBudget disk, int connections, int inFlightEach, Duration warmupMax) {

  Figures run(Contender contender, Workload workload) {
    try (Cluster cluster = contender.start(directory)) {
      Server broker = cluster.broker();
      try {
        return workload.measure(new Site(broker, disk, connections, inFlightEach, warmupMax));
      } catch (BenchFailure e) {
        throw new BenchFailure(
            "%s%nThe %s broker printed:%n%s",
            e.getMessage(), contender.name(), broker.output().strip());
      }
    }
  }
}
