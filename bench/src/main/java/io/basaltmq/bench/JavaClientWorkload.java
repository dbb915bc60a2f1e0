package io.basaltmq.bench;

import io.basaltmq.bench.Figures.Better;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Scratch;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a message costs the broker when stock's Java client sends and consumes it. */
record JavaClientWorkload(Duration duration, int inFlight, List<StockEngine> engines)
    implements Workload {
  static final String SENT_ALL = "sent all";

  private static final Pattern COUNTS = Pattern.compile("(?s).*counts (\\d+) (\\d+) (\\d+)\\.");
  private static final Duration POLL = Duration.ofMillis(200);

  private record Counts(long acknowledged, long consumed, long failed) {}

  @Override
  public String title() {
    return "java-client: stock's producer with "
        + inFlight
        + " asynchronous sends of 1 KiB in flight, and its push consumer";
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return StockEngine.entrants(product, engines, StockEngine::queueSettings);
  }

  @Override
  public List<Goal> goals() {
    return List.of(Goal.of("Broker CPU with the Java client", Result.CPU, 3));
  }

  @Override
  public Figures measure(Site site) {
    try (Pipeline pipeline = site.connect(1, 1)) {
      new Admin(pipeline).createTopics(Shape.PLAIN);
    }
    String classPath =
        Jvms.jarsIn("tests/harness/target/stock/lib") + File.pathSeparator + Jvms.ownClassPath();
    try (Scratch home = Scratch.createIn(site.broker().home());
        ChildProcess clients =
            Jvms.start(
                home,
                classPath,
                List.of("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC", "-Drocketmq.log.level=warn"),
                JavaClients.class.getName(),
                site.nameServer().address(),
                Integer.toString(inFlight),
                Long.toString(site.disk().messages()),
                "stop")) {
      clients.awaitOutput("counts");
      await(clients, counts -> counts.consumed > 0);
      Warmup.Outcome warmup =
          site.warmup()
              .run(
                  time -> {
                    Stopwatch.rest(time);
                    return true;
                  });

      Counts before = countsOf(clients);
      Meter.Reading reading = site.meter().measure(() -> Stopwatch.rest(duration));
      Counts after = countsOf(clients);

      Files.createFile(home.path().resolve("stop"));
      clients.awaitOutput(SENT_ALL);
      Stopwatch.rest(POLL);
      await(clients, counts -> counts.consumed >= counts.acknowledged);

      double sent = (double) (after.acknowledged - before.acknowledged);
      var figures = new Figures();
      figures.add(Result.RATE, sent * 1e9 / reading.elapsed().toNanos(), "%,.0f", Better.HIGHER);
      figures.add(
          "consumed/s",
          (after.consumed - before.consumed) * 1e9 / reading.elapsed().toNanos(),
          "%,.0f",
          Better.HIGHER);
      reading.addCpuTo(figures, "message", sent);
      figures.faults("failed sends", countsOf(clients).failed);
      figures.note(List.of(warmup.describe()));
      return figures;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void await(ChildProcess clients, Predicate<Counts> done) {
    var watch = new Stopwatch();
    while (!done.test(countsOf(clients))) {
      if (watch.elapsed().compareTo(Site.PATIENCE) > 0) {
        throw new BenchFailure("The consumer does not get what was sent: %s", countsOf(clients));
      }
      Stopwatch.rest(POLL);
    }
  }

  private static Counts countsOf(ChildProcess clients) {
    Matcher last = COUNTS.matcher(clients.output());
    return last.lookingAt()
        ? new Counts(
            Long.parseLong(last.group(1)),
            Long.parseLong(last.group(2)),
            Long.parseLong(last.group(3)))
        : new Counts(0, 0, 0);
  }
}
