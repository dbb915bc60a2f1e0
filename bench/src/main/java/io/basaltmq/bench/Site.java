package io.basaltmq.bench;

import io.basaltmq.harness.Server;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * A running broker with an empty store, and the limits within which a workload may load it.
 *
 * @param slaveStarter starts a slave of that broker, which the caller must close
 */
record Site(
    Server broker,
    Supplier<Server> slaveStarter,
    DiskBudget disk,
    int connections,
    int inFlightEach,
    Duration warmupMax) {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  Pipeline connect(int connectionCount, int inFlightMax) {
    return connect(broker, connectionCount, inFlightMax);
  }

  static Pipeline connect(Server server, int connectionCount, int inFlightMax) {
    return new Pipeline(server.port(), connectionCount, inFlightMax, PATIENCE);
  }

  Rig rig(Pipeline pipeline) {
    return rig(pipeline, disk.messages(), warmup(), meter());
  }

  /** A rig that audits both brokers, adds up their CPU, and gives each half of the disk. */
  Rig rig(Pipeline toMaster, Server slave, Pipeline toSlave) {
    Supplier<Duration> cpu = sum(broker::cpuTime, slave::cpuTime);
    Supplier<Duration> compilers = sum(CompilerCpu.of(broker.pid()), CompilerCpu.of(slave.pid()));
    return rig(
            toMaster,
            disk.half().messages(),
            new Warmup(compilers, cpu, warmupMax),
            new Meter(cpu, compilers, slave::cpuTime, Site::ownCpuTime))
        .withSlave(toSlave);
  }

  private static Rig rig(Pipeline pipeline, long capacity, Warmup warmup, Meter meter) {
    var admin = new Admin(pipeline);
    admin.createTopic(Workload.QUEUES);
    var messages = new Messages();
    var ledger = new Ledger(Workload.QUEUES, capacity);
    var frames = new SendFrames(Workload.QUEUES, messages, InstantSource.system());
    var puller = new Puller(pipeline, admin, new RecordCheck(ledger, messages));
    return new Rig(
        new Sender(pipeline, frames, ledger, capacity),
        puller,
        ledger,
        new Audit(admin, puller, ledger, PATIENCE),
        warmup,
        meter);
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
    return new Meter(
        broker::cpuTime, CompilerCpu.of(broker.pid()), () -> Duration.ZERO, Site::ownCpuTime);
  }

  private static Supplier<Duration> sum(Supplier<Duration> one, Supplier<Duration> other) {
    return () -> one.get().plus(other.get());
  }

  private static Duration ownCpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
