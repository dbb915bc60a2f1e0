package io.basaltmq.bench;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** A pair in controller mode loses its master under load. How long until the other takes a send? */
record FailoverWorkload(Loss loss) implements Workload {
  enum Loss {
    SIGKILL,
    SIGSTOP
  }

  private static final String LABEL = "until a send is accepted";
  private static final int SYNC_STATE = 1006;
  private static final int PER_SECOND_EACH = 100;
  private static final Duration PROBE_PAUSE = Duration.ofMillis(5);
  private static final Duration POLL = Duration.ofMillis(200);

  /** Stock's replica asks for the topics every 10 s. */
  private static final Duration LOAD = Duration.ofSeconds(14);

  @Override
  public String title() {
    return "failover: %s to the master of two, under %d messages and as many timers a second"
        .formatted(loss, PER_SECOND_EACH);
  }

  /** Stock is made to wait for its replica, as we do. A touched heap would slow its death. */
  @Override
  public List<Contender> entrants(Contender product) {
    return List.of(
        product.withoutPreTouch().withDefaults(Map.of("allAckInSyncStateSet", "true"), List.of()));
  }

  @Override
  public List<Goal> goals() {
    return loss == Loss.SIGKILL
        ? List.of(Goal.of("Failover after SIGKILL", LABEL + ", s", 1))
        : List.of();
  }

  @Override
  public Figures measure(Site site) {
    site.broker().stop();
    ServerSpec alone = site.broker().spec();
    try (Server controller =
        Server.prepare(
            ServerSpec.controller(alone.product()).withParentDirectory(alone.parentDirectory()))) {
      controller.change(spec -> spec.withLoneController(controller.address()));
      controller.start();
      ServerSpec controlled =
          alone.with("enableControllerMode", true).with("controllerAddr", controller.address());
      try (Server master = Server.started(controlled, site.nameServer())) {
        awaitInSync(controller, 1);
        try (Server replica = Server.started(controlled, site.nameServer())) {
          awaitInSync(controller, 2);
          return failOver(master, replica);
        }
      }
    }
  }

  private Figures failOver(Server master, Server replica) {
    var target = new AtomicReference<>(master);
    try (Stage stage = Site.stage(target::get, 1, 64)) {
      Sends plain =
          stage.pace(
              stage.cohorts().add("the load", Cohort.Kind.MESSAGE), PER_SECOND_EACH, new Samples());
      Sends timers =
          stage.pace(
              stage.timersIn(Timers.SHORT_DELAY, "the timers"), PER_SECOND_EACH, new Samples());
      stage.lanes().runFor(LOAD);
      stage.finish(plain);
      stage.finish(timers);
      stage.whileAway(() -> target.set(replica));

      var watch = new Stopwatch();
      switch (loss) {
        case SIGKILL -> master.kill();
        case SIGSTOP -> master.process().pause();
      }
      stage.insist(stage.cohorts().add("the wait for a master", Cohort.Kind.MESSAGE), PROBE_PAUSE);
      var figures = new Figures();
      figures.seconds(LABEL, watch.elapsed());

      stage.startConsuming();
      stage.awaitArrivals();
      stage.account(figures);
      return figures;
    }
  }

  private static void awaitInSync(Server controller, int count) {
    var watch = new Stopwatch();
    while (inSync(controller) < count) {
      if (watch.elapsed().compareTo(Site.PATIENCE) > 0) {
        throw new BenchFailure("%d replicas do not get in sync.", count);
      }
      Stopwatch.rest(POLL);
    }
  }

  private static int inSync(Server controller) {
    try (Pipeline pipeline = Site.connect(controller, 1, 1)) {
      String state = new Admin(pipeline).ask(SYNC_STATE, "[\"" + Requests.BROKER + "\"]");
      return new ObjectMapper().readTree(state).findPath("inSyncReplicas").size();
    } catch (JsonProcessingException e) {
      throw new BenchFailure("The controller's answer cannot be read: %s", e.getMessage());
    }
  }
}
