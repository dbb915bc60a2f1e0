package io.basaltmq.bench;

import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A running broker with an empty store, and the limits within which a workload may load it.
 *
 * @param slaveStarter starts a slave of that broker, which the caller must close
 */
record Site(
    Server nameServer,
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

  Pipeline connect() {
    return connect(connections, inFlightEach);
  }

  /** Creates the topics. */
  Rig rig(Pipeline pipeline, Shape shape) {
    new Admin(pipeline).createTopics(shape);
    return rig(pipeline, new Ledger(shape, disk.messages()));
  }

  /** Goes on from what another rig has sent, as after a restart. */
  Rig rig(Pipeline pipeline, Ledger states) {
    return Rig.of(pipeline, states, disk.messages(), warmup(), meter());
  }

  /** A rig that audits both brokers, adds up their CPU, and gives each half of the disk. */
  Rig rig(Pipeline toMaster, Server slave, Pipeline toSlave) {
    Supplier<Duration> cpu = sum(broker::cpuTime, slave::cpuTime);
    Supplier<Duration> compilers =
        sum(ThreadCpu.ofCompilers(broker.pid()), ThreadCpu.ofCompilers(slave.pid()));
    long capacity = disk.half().messages();
    new Admin(toMaster).createTopics(Shape.PLAIN);
    return Rig.of(
            toMaster,
            new Ledger(Shape.PLAIN, capacity),
            capacity,
            new Warmup(compilers, cpu, warmupMax),
            new Meter(
                cpu,
                new TreeMap<>(Map.of("JIT", compilers, "the slave", slave::cpuTime)),
                Site::ownCpuTime))
        .withSlave(toSlave);
  }

  Stage stage() {
    return stage(() -> broker, connections, inFlightEach);
  }

  /** Each time that it connects, it asks which broker is meant. */
  static Stage stage(Supplier<Server> broker, int producers, int inFlightEach) {
    return Stage.open(
        () ->
            new Lanes(
                (count, inFlight) -> connect(broker.get(), count, inFlight),
                producers,
                inFlightEach,
                PATIENCE),
        InstantSource.system());
  }

  Warmup warmup() {
    return new Warmup(ThreadCpu.ofCompilers(broker.pid()), broker::cpuTime, warmupMax);
  }

  Meter meter() {
    Map<String, Supplier<Duration>> parts = new LinkedHashMap<>();
    parts.put("JIT", ThreadCpu.ofCompilers(broker.pid()));
    if (broker.spec().product() == Product.BASALT) {
      parts.put("event loops", ThreadCpu.of(broker.pid(), "broker-io"));
      for (String worker : List.of("writer", "flusher", "applier")) {
        parts.put("the " + worker, ThreadCpu.of(broker.pid(), "store-" + worker));
      }
    }
    return new Meter(broker::cpuTime, parts, Site::ownCpuTime);
  }

  private static Supplier<Duration> sum(Supplier<Duration> one, Supplier<Duration> other) {
    return () -> one.get().plus(other.get());
  }

  static Duration ownCpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
