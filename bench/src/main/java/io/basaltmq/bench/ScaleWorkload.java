package io.basaltmq.bench;

import io.basaltmq.bench.Figures.Better;
import io.basaltmq.harness.Server;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What many queues cost BasaltMQ in a heap of 1 GiB: in sends, restarts, routes and retention. */
record ScaleWorkload(int queues, SendWorkload sends) implements Workload {
  private static final int QUEUES_EACH = 8;
  private static final int DELETE_EXPIRED = 329;
  private static final Duration SLICE = Duration.ofMillis(100);
  private static final Duration WAIT_MAX = Duration.ofMinutes(3);

  @Override
  public String title() {
    return String.format(
        Locale.ROOT,
        "scale: single sends of 1 KiB over %,d queues, %d to a topic, in a heap of 1 GiB",
        queues,
        QUEUES_EACH);
  }

  @Override
  public List<Contender> entrants(Contender product) {
    return product.oursOnly(Map.of(), List.of("-Xmx1g"));
  }

  @Override
  public Figures measure(Site site) {
    var shape = new Shape(queues / QUEUES_EACH, QUEUES_EACH, 1);
    var others = new Tally("the rest");
    Figures figures;
    Ledger states;
    try (Pipeline pipeline = site.connect()) {
      var watch = new Stopwatch();
      Rig rig = site.rig(pipeline, shape);
      Duration creation = watch.elapsed();
      states = rig.states();
      figures = sends.run(rig).figures();
      figures.seconds("creating the topics", creation);
      Footprint.of(site.broker()).addTo(figures, "");
      // So that the kill finds work under way.
      rig.sender().sendFor(Duration.ofSeconds(2), rig.sender().room() / 4, others);
      site.broker().kill();
    }
    figures.seconds(
        "after SIGKILL, launch to serving", RestartWorkload.timeToServe(site, states, others));
    figures.seconds("new name server, boot to all routes", timeToRoute(site.nameServer(), shape));
    try (Pipeline pipeline = site.connect()) {
      expire(site.broker(), new Admin(pipeline), site.rig(pipeline, states), figures);
    }
    figures.note(others.describeRefusals());
    return figures;
  }

  private static Duration timeToRoute(Server nameServer, Shape shape) {
    nameServer.kill();
    nameServer.start();
    var watch = new Stopwatch();
    try (Pipeline pipeline = Site.connect(nameServer, 1, 256)) {
      // Asking for every route takes a while, so first for a sample.
      for (Shape asked : List.of(new Shape(Math.min(shape.topics(), 500), QUEUES_EACH, 1), shape)) {
        while (new Admin(pipeline).routedTopics(asked) < asked.topics()) {
          checkPatience(watch, "The name server lacks routes");
          Stopwatch.rest(SLICE);
        }
      }
      return watch.elapsed();
    }
  }

  /** Has every full segment expire, and times their deletion while sends go on. */
  private static void expire(Server broker, Admin admin, Rig rig, Figures figures) {
    List<File> segments =
        Stream.of(
                Objects.requireNonNull(
                    broker.storeDirectory().resolve("commitlog").toFile().listFiles()))
            .sorted()
            .toList();
    // The last two are the active one and its spare.
    List<File> full = segments.subList(0, Math.max(0, segments.size() - 2));
    long bytes = full.stream().mapToLong(File::length).sum();
    var sends = new Tally("retention");
    var watch = new Stopwatch();
    admin.updateConfig("fileReservedTime=0");
    var unused = admin.ask(DELETE_EXPIRED);
    while (full.stream().anyMatch(File::exists)) {
      checkPatience(watch, "Expired segments are still there");
      if (rig.sender().room() > 0) {
        rig.sender().sendFor(SLICE, Long.MAX_VALUE, sends);
      } else {
        Stopwatch.rest(SLICE);
      }
    }
    figures.add("retention deletes, MB/s", watch.perSecond(bytes) / 1e6, "%,.0f", Better.HIGHER);
    figures.add(
        "  sends meanwhile, MB of bodies/s",
        watch.perSecond(sends.messages()) * Messages.BODY_BYTES / 1e6,
        "%,.0f",
        Better.HIGHER);
    figures.note(sends.describeRefusals());
    if (rig.sender().room() == 0) {
      figures.note("CUT SHORT: the sends during retention reached the disk budget; raise --disk");
    }
  }

  private static void checkPatience(Stopwatch watch, String problem) {
    if (watch.elapsed().compareTo(WAIT_MAX) > 0) {
      throw new BenchFailure("%s after %d s.", problem, WAIT_MAX.toSeconds());
    }
  }
}
