package io.basaltmq.bench;

import io.basaltmq.harness.Server;
import java.time.Duration;
import java.time.InstantSource;

/** A running broker with an empty store, and the limits within which a workload may load it. */
record Site(Server broker, DiskBudget disk, int connections, int inFlightEach, Duration warmupMax) {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  Pipeline connect(int connectionCount, int inFlightMax) {
    return new Pipeline(broker.port(), connectionCount, inFlightMax, PATIENCE);
  }

  Rig rig(Pipeline pipeline) {
    var admin = new Admin(pipeline);
    admin.createTopic(Workload.QUEUES);
    var messages = new Messages();
    var ledger = new Ledger(Workload.QUEUES, disk.messages());
    var frames = new SendFrames(Workload.QUEUES, messages, InstantSource.system());
    var puller = new Puller(pipeline, admin, new RecordCheck(ledger, messages));
    return new Rig(
        new Sender(pipeline, frames, ledger, disk.messages()),
        puller,
        ledger,
        new Audit(admin, puller, ledger, PATIENCE),
        warmup(),
        meter());
  }

  Stage stage() {
    return Stage.open(
        () -> new Lanes(this::connect, connections, inFlightEach, PATIENCE),
        InstantSource.system());
  }

  Warmup warmup() {
    return new Warmup(CompilerCpu.of(broker.pid()), broker::cpuTime, warmupMax);
  }

  Meter meter() {
    return new Meter(broker::cpuTime, CompilerCpu.of(broker.pid()), Site::ownCpuTime);
  }

  private static Duration ownCpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
