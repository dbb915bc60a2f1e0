package io.basaltmq.bench;

import io.basaltmq.bench.Figures.Better;
import io.basaltmq.harness.ChildProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What steady sends feel of a consumer that reads a backlog from the disk. */
record ColdReadWorkload(int backlog, int perSecond) implements Workload {
  private static final Duration SLICE = Duration.ofMillis(250);
  private static final Duration REST = Duration.ofSeconds(5);

  @Override
  public String title() {
    return String.format(
        Locale.ROOT,
        "cold-read: %,d sends a second, while a backlog of %,d that is not in the page cache is read",
        perSecond,
        backlog);
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return product.oursOnly(Map.of(), List.of());
  }

  @Override
  public Figures measure(Site site) {
    var preparation = new Tally("the fill and warm-up");
    Ledger old;
    try (Pipeline pipeline = site.connect()) {
      Rig rig = site.rig(pipeline, Shape.PLAIN);
      rig.sender().fill(backlog, preparation);
      old = rig.states();
    }
    // Linux keeps what a process has mapped.
    site.broker().stop();
    evict(site.broker().storeDirectory());
    site.broker().start();

    try (Pipeline producers = site.connect();
        Pipeline consumers = site.connect()) {
      // Another topic, so that the two threads share nothing.
      Rig live = site.rig(producers, new Shape(2, QUEUES / 2, 1));
      Warmup.Outcome warmup =
          live.warmup()
              .run(
                  time -> {
                    live.sender().follow(live.sender().schedule(perSecond, time), preparation);
                    var unused = live.audit().readBack(preparation);
                    return true;
                  });
      var figures = new Figures();
      var atRest = new Tally("the rest");
      live.sender().follow(live.sender().schedule(perSecond, REST), atRest);
      atRest.addLatenciesTo(figures, "send with no reader ");

      Puller puller = site.rig(consumers, old).puller();
      for (String source : List.of("cold", "cached")) {
        var sends = new Tally("the " + source + " read");
        var pulls = new Tally("the " + source + " pulls");
        long readBefore = Proc.number(site.broker().pid(), "io", "read_bytes");
        var watch = new Stopwatch();
        var reading =
            new Background(
                () -> puller.read(new long[QUEUES], old.ends(), RecordCheck.Depth.IDENTITY, pulls));
        do {
          live.sender().follow(live.sender().schedule(perSecond, SLICE), sends);
        } while (!reading.isDone());
        figures.add(source + " read, messages/s", watch.perSecond(backlog), "%,.0f", Better.HIGHER);
        figures.count(
            "  MB from the disk in the " + source + " read",
            (Proc.number(site.broker().pid(), "io", "read_bytes") - readBefore) / 1_000_000);
        sends.addLatenciesTo(figures, "  send in the " + source + " read ");
        figures.note(sends.describeRefusals());
        figures.note(pulls.describeRefusals());
      }
      figures.note(List.of(warmup.describe()));
      figures.note("all %,d steady sends read back intact", live.audit().readBack(preparation));
      figures.note(preparation.describeRefusals());
      return figures;
    }
  }

  /** Java has no {@code posix_fadvise}, and GNU dd does it without privileges. */
  private static void evict(Path store) {
    try (Stream<Path> log = Files.walk(store.resolve("commitlog"));
        Stream<Path> indexes = Files.walk(store.resolve("basalt-index"))) {
      for (Path file : Stream.concat(log, indexes).filter(Files::isRegularFile).toList()) {
        try (var dd =
            ChildProcess.start(
                new ProcessBuilder("dd", "if=" + file, "iflag=nocache", "count=0"),
                store.resolveSibling("dd.txt"))) {
          if (dd.awaitExit() != 0) {
            throw new BenchFailure("Cannot drop %s from the page cache: %s", file, dd.output());
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
