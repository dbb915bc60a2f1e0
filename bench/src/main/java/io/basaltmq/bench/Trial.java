package io.basaltmq.bench;

import io.basaltmq.harness.Cluster;
import io.basaltmq.harness.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;

/** Runs one workload on a fresh broker, whose files are deleted afterwards whatever happens. */
record Trial(
    Path directory, DiskBudget disk, int connections, int inFlightEach, Duration warmupMax) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  Result run(Contender contender, Workload workload) {
    try (Cluster cluster = contender.start(directory)) {
      Server broker = cluster.broker();
      try (var pipeline = new Pipeline(broker.port(), connections, inFlightEach, PATIENCE)) {
        return workload.run(rig(pipeline, broker));
      } catch (BenchFailure e) {
        throw new BenchFailure(
            "%s%nThe %s broker printed:%n%s",
            e.getMessage(), contender.name(), broker.output().strip());
      }
    }
  }

  private Rig rig(Pipeline pipeline, Server broker) {
    var admin = new Admin(pipeline);
    admin.createTopic(Workload.QUEUES);
    var messages = new Messages();
    var ledger = new Ledger(Workload.QUEUES, disk.messages());
    var frames = new SendFrames(Workload.QUEUES, messages, InstantSource.system());
    var puller = new Puller(pipeline, admin, new RecordCheck(ledger, messages));
    CompilerCpu compilerCpu = CompilerCpu.of(broker.pid());
    return new Rig(
        new Sender(pipeline, frames, ledger, disk.messages()),
        puller,
        ledger,
        new Audit(admin, puller, ledger, PATIENCE),
        new Warmup(compilerCpu, broker::cpuTime, warmupMax),
        new Meter(broker::cpuTime, compilerCpu, Trial::ownCpuTime));
  }

  private static Duration ownCpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
