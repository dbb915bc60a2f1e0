package io.basaltmq.compat.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import io.basaltmq.compat.metrics.Series;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.StoreFiles;
import io.basaltmq.compat.workload.Blend;
import io.basaltmq.compat.workload.ChurnWorkload;
import io.basaltmq.compat.workload.StreamWorkload;
import io.basaltmq.compat.workload.Tally;
import io.basaltmq.compat.workload.Trial;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
@OursOnly("it relies on our quick restarts, and on our topics' incarnations")
class SigtermIT {
  private static final int ROUNDS = Integer.getInteger("stops.rounds", 3);
  private static final long SEED = Long.getLong("stops.seed", 1);
  private static final int EXIT_ON_SIGTERM = 143;
  private static final Duration STOP_LIMIT = Duration.ofSeconds(15);

  @RegisterExtension final Rig rig = new Rig();

  private final Random random = new Random(SEED);
  private final List<Long> stopMillis = new ArrayList<>();
  private final List<Long> startUpStopMillis = new ArrayList<>();
  private int stoppedBeforeReady;

  /** Every wait in it has a limit of its own. */
  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void aStopUnderLoadIsQuickAndLosesNothingAndBringsNothingBack() throws IOException {
    int metricsPort = Ports.reserve();
    Server server =
        rig.prepare(
            Bystanders.scrapedOn(metricsPort, Trial.broker())
                .with("autoCreateTopicEnable", false)
                // So that a topic's offsets are on disk by the time it is deleted.
                .with("flushConsumerOffsetInterval", 100));
    long startMillis = timedStart(server);
    BrokerApi broker = rig.broker(server);
    var trial =
        new Trial(
            rig,
            server,
            random.nextLong(),
            queues ->
                new Blend()
                    .with("messages", new StreamWorkload(broker, nanos -> {}))
                    .with("topics", new ChurnWorkload(), 100)
                    .with(Bystanders.visitor(server, broker.createQueue()).paced(10))
                    .with(Bystanders.scraper(metricsPort).paced(20)));

    for (int round = 0; round < ROUNDS; round++) {
      trial.runPaced(
          1_500 + random.nextInt(2_000),
          actorsWork -> {
            assertThat(Series.scrape(metricsPort).sum("basalt_connections")).isPositive();
            actorsWork.run();
            stopMillis.add(stop(server));
          });
      assertThat(ServerLogs.ofBroker(server).stripTrailing())
          .as("the log after round %d", round)
          .endsWith("Stopped");
      if (round % 3 == 1) {
        server.launch();
        Patience.untilAfter(
            System.currentTimeMillis() + (long) (random.nextDouble() * startMillis));
        stoppedBeforeReady += server.output().contains(Server.READY) ? 0 : 1;
        startUpStopMillis.add(stop(server));
      }
      startMillis = timedStart(server);
    }

    Tally tally = trial.finish();
    long deleted = StoreFiles.of(server).smallSegmentsDeleted();
    System.out.printf(
        "%d stops under load (%s), %d after a launch (%s) of which %d before it served, seed %d: %d segments deleted, %s%n",
        ROUNDS,
        summary(stopMillis),
        startUpStopMillis.size(),
        summary(startUpStopMillis),
        stoppedBeforeReady,
        SEED,
        deleted,
        tally);
    tally.assertClean();
    assertThat(deleted).as("segments deleted").isPositive();
  }

  private static long timedStart(Server server) {
    var watch = Stopwatch.createStarted();
    server.start();
    return watch.elapsed().toMillis();
  }

  /** Returns how many milliseconds it took. */
  private static long stop(Server server) {
    var watch = Stopwatch.createStarted();
    int status = server.stop();
    Duration took = watch.elapsed();
    // The home is the working directory and java.io.tmpdir, where a JVM that crashes reports.
    assertThat(server.home()).isDirectoryNotContaining("glob:**/hs_err_pid*");
    assertThat(status).as(server::output).isEqualTo(EXIT_ON_SIGTERM);
    assertThat(took).as("the time to stop").isLessThan(STOP_LIMIT);
    assertThat(server.output()).doesNotContain("Exception");
    assertThat(ServerLogs.errorsOfBroker(server)).isEmpty();
    return took.toMillis();
  }

  private static String summary(List<Long> millis) {
    return millis.isEmpty()
        ? "none"
        : "median %.0f ms, longest %d ms"
            .formatted(Quantiles.median().compute(millis), Collections.max(millis));
  }
}
