package io.basaltmq.compat.reliability;

import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.StoreFiles;
import io.basaltmq.compat.workload.Blend;
import io.basaltmq.compat.workload.ChurnWorkload;
import io.basaltmq.compat.workload.StreamWorkload;
import io.basaltmq.compat.workload.Tally;
import io.basaltmq.compat.workload.TimerWorkload;
import io.basaltmq.compat.workload.TransactionWorkload;
import io.basaltmq.compat.workload.Trial;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("soak")
@OursOnly("it holds our defaults to our memory budget")
@EnabledOnOs(OS.LINUX)
class SoakIT {
  private static final int MINUTES = Integer.getInteger("soak.minutes", 30);
  private static final long SEED = Long.getLong("soak.seed", 1);
  private static final int BUDGET_MIB = 512;
  private static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(3);

  /** The run has five such spans: the warm-up, the early one, two more and the last. */
  private static final int WINDOWS_PER_SPAN = 3;

  private static final int WINDOWS = 5 * WINDOWS_PER_SPAN;

  /**
   * A column of the table. Its last span may be at most {@code early * factor + slack}. A factor of
   * 0 marks what fills up to a fixed bound, and may take longer over it than the warm-up does.
   */
  private enum Figure {
    HEAP("heap", 1.1, 1),
    // basaltIndexMemoryMiB.
    ROCKSDB("RocksDB", 0, 96),
    OTHER_NATIVE("other native", 1.1, 16),
    DESCRIPTORS("descriptors", 1.1, 8),
    MAPPINGS("mappings", 1.1, 8),
    THREADS("threads", 1, 4),
    LOG_AND_VIEWS("log, views", 1.25, 8),
    // The keys of 1 GiB of this log, since they are dropped an epoch at a time.
    KEYS("key index", 0, 36),
    // Its write-ahead log is cut at 32 MiB.
    METADATA("metadata", 0, 36),
    // Wide, since whatever else runs on the machine shows here.
    P99("send p99 ms", 3, 5);

    final String heading;
    final double factor;
    final double slack;

    Figure(String heading, double factor, double slack) {
      this.heading = heading;
      this.factor = factor;
      this.slack = slack;
    }
  }

  @RegisterExtension final Rig rig = new Rig();

  private final BlockingQueue<Long> sendNanos = new LinkedBlockingQueue<>();
  private final List<Long> allSendNanos = new ArrayList<>();
  private final List<Map<Figure, Double>> windows = new ArrayList<>();
  private final List<String> histograms = new ArrayList<>();
  private double anonymousPeakMiB;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void aBrokerUnderMixedLoadStaysFlatAndLosesNothing() throws IOException {
    int metricsPort = Ports.reserve();
    Server server = rig.start(Bystanders.scrapedOn(metricsPort, broker()));
    BrokerApi broker = rig.broker(server);
    var trial =
        new Trial(
            rig,
            server,
            SEED,
            queues ->
                new Blend()
                    .with("messages", new StreamWorkload(broker, sendNanos::add))
                    .with("timers", new TimerWorkload(queues), 15)
                    .with("transactions", new TransactionWorkload(queues, 10_000), 15)
                    .with("topics", new ChurnWorkload(), 10)
                    .with(Bystanders.visitor(server, broker.createQueue()).paced(5)));

    trial.runPaced(1, actorsWork -> observe(new Vitals(server, metricsPort), actorsWork));
    Duration cpu = server.cpuTime();
    Duration ownCpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    Tally tally = trial.finish();

    long deleted = StoreFiles.of(server).smallSegmentsDeleted();
    print("early", span(1));
    print("last", span(4));
    System.out.printf(
        "%d minutes, seed %d: RssAnon at most %.0f MiB, %d segments deleted, p99 of all sends %.1f ms, CPU %d s in the broker and %d s in the test, %s%n",
        MINUTES,
        SEED,
        anonymousPeakMiB,
        deleted,
        p99Millis(allSendNanos),
        cpu.toSeconds(),
        ownCpu.toSeconds(),
        tally);
    SoftAssertions.assertSoftly(
        softly -> {
          softly.check(tally::assertClean);
          softly.assertThat(anonymousPeakMiB).as("RssAnon in MiB").isLessThan(BUDGET_MIB);
          softly.assertThat(deleted).as("segments deleted").isGreaterThan(20L * MINUTES);
          softly.assertThat(ServerLogs.errorsOfBroker(server)).isEmpty();
          for (Figure figure : Figure.values()) {
            softly
                .assertThat(span(4).get(figure))
                .as("%s%s", figure.heading, figure == Figure.HEAP ? largestClasses() : "")
                .isLessThanOrEqualTo(span(1).get(figure) * figure.factor + figure.slack);
          }
        });
  }

  /**
   * The launcher's flags, with the heap and collector that a JVM picks in a container of the
   * budget's size. The whole heap is resident from the start, so the rest of RssAnon is native
   * memory.
   */
  private static ServerSpec broker() {
    ServerSpec quick =
        Trial.broker()
            .with("autoCreateTopicEnable", false)
            // A deleted topic's counters stay, up to this bound. The default would take hours to
            // reach.
            .with("metricsOtelCardinalityLimit", 100);
    List<String> flags =
        List.of(
            "-XX:MaxRAM=" + BUDGET_MIB + "m",
            "-XX:+UseSerialGC",
            "-XX:InitialRAMPercentage=25",
            "-XX:+AlwaysPreTouch",
            // Or three of four full collections leave some garbage in place, which counts as live.
            "-XX:MarkSweepAlwaysCompactCount=1");
    return new ServerSpec(
        quick.product(), quick.role(), quick.settings(), flags, quick.parentDirectory());
  }

  /**
   * A window's figure is the median of samples 3 s apart, but for the heap, which is measured at
   * its end.
   */
  private void observe(Vitals vitals, Runnable actorsWork) {
    double heapMiB = vitals.heapLimitMiB();
    System.out.printf("Memory and files in MiB. The heap may take %.0f.%n%8s", heapMiB, "second");
    Stream.of(Figure.values()).forEach(figure -> System.out.printf("%13s", figure.heading));
    System.out.println();
    long start = System.nanoTime();
    for (int window = 1; window <= WINDOWS; window++) {
      long endSeconds = MINUTES * 60L * window / WINDOWS;
      List<Map<Figure, Double>> samples = new ArrayList<>();
      do {
        Uninterruptibles.sleepUninterruptibly(SAMPLE_INTERVAL);
        actorsWork.run();
        samples.add(sample(vitals, heapMiB));
      } while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(endSeconds));
      Map<Figure, Double> figures = medians(samples);
      String histogram = vitals.histogram();
      histograms.add(histogram.lines().limit(20).collect(Collectors.joining("\n")));
      figures.put(Figure.HEAP, Vitals.liveMiB(histogram));
      windows.add(figures);
      print("" + endSeconds, figures);
    }
  }

  private Map<Figure, Double> sample(Vitals vitals, double heapMiB) {
    double rocksDb = vitals.rocksDbMiB();
    double anonymous = vitals.anonymousMiB();
    anonymousPeakMiB = Math.max(anonymousPeakMiB, anonymous);
    List<Long> sends = new ArrayList<>();
    sendNanos.drainTo(sends);
    allSendNanos.addAll(sends);
    return Map.of(
        Figure.ROCKSDB,
        rocksDb,
        Figure.OTHER_NATIVE,
        anonymous - heapMiB - rocksDb,
        Figure.DESCRIPTORS,
        (double) vitals.descriptors(),
        Figure.MAPPINGS,
        (double) vitals.mappings(),
        Figure.THREADS,
        (double) vitals.threads(),
        Figure.LOG_AND_VIEWS,
        vitals.diskMiB(
            "commitlog", "basalt-index/queues", "basalt-index/timers", "basalt-index/transactions"),
        Figure.KEYS,
        vitals.diskMiB("basalt-index/keys"),
        Figure.METADATA,
        vitals.diskMiB("config"),
        // With no answer since the last sample, a send took at least that long.
        Figure.P99,
        sends.isEmpty() ? SAMPLE_INTERVAL.toMillis() : p99Millis(sends));
  }

  private Map<Figure, Double> span(int index) {
    return medians(windows.subList(index * WINDOWS_PER_SPAN, (index + 1) * WINDOWS_PER_SPAN));
  }

  private String largestClasses() {
    return ", early:%n%s%nand last:%n%s%n"
        .formatted(histograms.get(WINDOWS_PER_SPAN), histograms.get(WINDOWS - 1));
  }

  private static Map<Figure, Double> medians(List<Map<Figure, Double>> rows) {
    Map<Figure, Double> medians = new EnumMap<>(Figure.class);
    for (Figure figure : rows.get(0).keySet()) {
      medians.put(
          figure, Quantiles.median().compute(rows.stream().map(row -> row.get(figure)).toList()));
    }
    return medians;
  }

  private static double p99Millis(List<Long> nanos) {
    return Quantiles.percentiles().index(99).compute(nanos) / 1e6;
  }

  private static void print(String label, Map<Figure, Double> row) {
    System.out.printf("%8s", label);
    row.values().forEach(value -> System.out.printf("%13.1f", value));
    System.out.println();
  }
}
