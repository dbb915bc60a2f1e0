package io.basaltmq.bench;

import io.basaltmq.bench.Figures.Better;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One Kafka node under its own producer benchmark, with batches and syncs like ours. */
record Kafka(int batch, Duration duration) implements Yardstick {
  private static final String CLUSTER_ID = "BasaltMQBenchmark0000w";
  private static final int WARMUP_RECORDS = 3_000_000;
  private static final int RECORD_OVERHEAD_BYTES = 12;

  /** A guess at its rate, by which a run is sized. */
  private static final int RECORDS_PER_SECOND = 300_000;

  private static final Pattern STEADY =
      Pattern.compile("\\d+ steady state records sent, ([\\d.]+) records/sec");

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Figures measure(Trial trial) {
    String jars = Jvms.jarsIn("tests/harness/kafka/target/lib");
    int port = Ports.reserve();
    long capacity = trial.disk().messages();
    long warmup = Math.min(WARMUP_RECORDS, capacity / 2);
    long records = Math.min(capacity, warmup + duration.toSeconds() * RECORDS_PER_SECOND);
    try (Scratch home = Scratch.createIn(trial.directory())) {
      Files.writeString(home.path().resolve("server.properties"), settings(port));
      // Without a file the benchmark makes each payload anew, which costs more than sending it.
      Files.writeString(home.path().resolve("payload"), "x".repeat(Messages.BODY_BYTES) + "\n");
      finish(
          Jvms.start(
              home,
              jars,
              List.of(),
              "kafka.tools.StorageTool",
              "format",
              "-t",
              CLUSTER_ID,
              "-c",
              "server.properties"));
      try (ChildProcess broker =
          Jvms.start(
              home,
              jars,
              List.of(
                  "-Xms1g",
                  "-Xmx1g",
                  "-XX:+UseG1GC",
                  "-XX:MaxGCPauseMillis=20",
                  "-XX:InitiatingHeapOccupancyPercent=35",
                  "-Dlog4j2.level=INFO"),
              "kafka.Kafka",
              "server.properties")) {
        broker.awaitOutput("Kafka Server started");
        Duration before = broker.cpuTime();
        String report =
            finish(
                Jvms.start(
                    home,
                    jars,
                    List.of("-Xmx512m", "-Duser.language=en"),
                    "org.apache.kafka.tools.ProducerPerformance",
                    "--topic",
                    Requests.TOPIC,
                    "--bootstrap-server",
                    Ports.address(port),
                    "--payload-file",
                    "payload",
                    "--throughput",
                    "-1",
                    "--num-records",
                    Long.toString(records),
                    "--warmup-records",
                    Long.toString(warmup),
                    "--command-property",
                    "acks=1",
                    "compression.type=none",
                    "batch.size=" + batch * (Messages.BODY_BYTES + RECORD_OVERHEAD_BYTES)));
        return figuresOf(report, broker.cpuTime().minus(before), records);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Figures figuresOf(String report, Duration cpu, long records) {
    Matcher steady = STEADY.matcher(report);
    if (!steady.find()) {
      throw new BenchFailure("Kafka's benchmark printed no result: %s", report);
    }
    double rate = Double.parseDouble(steady.group(1));
    var figures = new Figures();
    figures.add(Result.RATE, rate, "%,.0f", Better.HIGHER);
    figures.add(Result.CPU, cpu.toNanos() / 1e3 / records, "%.2f", Better.LOWER);
    SendWorkload.addMegabytes(figures, rate);
    figures.note("its CPU includes the warm-up, and nothing was read back");
    return figures;
  }

  private static String settings(int port) {
    return """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
        advertised.listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@%2$s
        log.dirs=data
        num.partitions=%3$d
        log.flush.interval.ms=500
        log.flush.scheduler.interval.ms=500
        """
        .formatted(Ports.address(port), Ports.address(port + 1), Workload.QUEUES);
  }

  private static String finish(ChildProcess tool) {
    try (tool) {
      if (tool.awaitExit() != 0) {
        throw new BenchFailure("One of Kafka's tools failed: %s", tool.output());
      }
      return tool.output();
    }
  }
}
