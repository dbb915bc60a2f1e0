package io.basaltmq.simulation;

import static io.basaltmq.simulation.Invariants.check;

import com.google.common.base.Throwables;
import com.google.common.collect.Range;
import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.simulation.Model.State;
import io.basaltmq.store.file.engine.EngineChoice;
import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** One seed's run: requests, work and faults in a random order, and then time to finish. */
final class Simulation {
  private static final int STEPS_MIN = 100;
  private static final int STEPS_MAX = 500;
  private static final int CALM_TURNS_MAX = 400;

  @FunctionalInterface
  private interface Work {
    void run() throws IOException;
  }

  private final Random random;
  private final Counts counts;
  private final Machine machine;
  private final History history = new History();
  private final Clients clients;
  private Node node;
  private boolean powerWasCut;
  private int stalledWorker;
  private int stalledSteps;

  private Simulation(long seed, Path directory, Optional<RocksRuntime> rocks, Counts counts) {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.counts = counts;
    this.machine = new Machine(directory, rocks, random, counts);
    this.clients = new Clients(machine, history, random);
  }

  /** Fails with the seed. The directory must not exist, and is removed afterwards. */
  static void run(long seed, Path directory, Optional<RocksRuntime> rocks, Counts counts)
      throws IOException {
    var simulation = new Simulation(seed, Files.createDirectory(directory), rocks, counts);
    try {
      simulation.runToEnd();
    } catch (IOException | RuntimeException | AssertionError failure) {
      throw new AssertionError(
          "Seed %d fails. Repeat it with -Dsimulation.first=%d -Dsimulation.seeds=1: %s"
              .formatted(seed, seed, failure.getMessage()),
          failure);
    } finally {
      simulation.stop();
      DurableFiles.deleteTree(directory);
    }
  }

  private void runToEnd() throws IOException {
    if (random.nextInt(8) == 0) {
      machine.faults.crashAfter(random.nextInt(40));
    }
    for (int steps = random.nextInt(STEPS_MIN, STEPS_MAX); steps > 0; steps--) {
      surviving(node == null ? this::start : this::step);
    }
    machine.faults.heal();
    if (node == null) {
      start();
    }
    workUntil(() -> !clients.isWaiting(), node.workers.size(), 100);
    checkAgainstRebuild();
    if (random.nextInt(4) == 0) {
      workUntil(this::areViewsCurrent, Node.APPLIER + 1, 500);
      LogFiles files =
          new LogFiles(machine.storeRoot().resolve("commitlog"), Machine.SEGMENT_BYTES);
      var whole = Range.closedOpen(node.store.log().start(), node.store.log().end());
      stop();
      new RepairTrial(machine, history.model(), random, counts).run(files, whole, clients);
      return;
    }
    drain();
    history.model().fates.values().forEach(fate -> counts.add("messages that ended " + fate.state));
    counts.add("segments deleted", node.store.log().start() / Machine.SEGMENT_BYTES);
  }

  /** Ends the process if the work crashes, or fails for a cause that allows the broker to stop. */
  private void surviving(Work work) throws IOException {
    try {
      work.run();
    } catch (Faults.Crash crash) {
      die();
    } catch (IOException | RuntimeException failure) {
      Throwable cause = Throwables.getRootCause(failure);
      if (!(cause instanceof Faults.DiskError
          || (cause instanceof Faults.DiskFull && node == null))) {
        throw failure;
      }
      machine.faults.makeRoom();
      die();
    }
  }

  private void step() throws IOException {
    int dice = random.nextInt(1000);
    if (dice < 250) {
      clients.act();
    } else if (dice < 860) {
      int worker = random.nextInt(node.workers.size());
      if (stalledSteps-- <= 0 || worker != stalledWorker) {
        work(worker);
      }
    } else if (dice < 960) {
      machine.time.pass(random.nextInt(random.nextInt(30) == 0 ? 40_000 : 1_000));
      clients.noteDueTimers();
    } else if (dice < 970) {
      audit().checkQueues();
    } else {
      disturb();
    }
  }

  private void disturb() throws IOException {
    Faults faults = machine.faults;
    switch (random.nextInt(14)) {
      case 0 -> die();
      case 1, 2 -> faults.crashAfter(random.nextInt(30));
      case 3, 4 -> faults.failAfter(random.nextInt(30));
      case 5 -> faults.fillAfter(random.nextInt(10));
      case 6, 7, 8 -> faults.makeRoom();
      case 9 -> {
        stalledWorker = random.nextBoolean() ? Node.APPLIER : random.nextInt(node.workers.size());
        stalledSteps = random.nextInt(100);
        counts.add("stalls");
      }
      case 10 -> {
        clients.noteDueTimers();
        machine.time.stepWallClock(random.nextInt(-30_000, 30_000));
        clients.noteDueTimers();
        counts.add("clock steps");
      }
      case 11 -> machine.expiring = random.nextInt(3) > 0;
      default -> {
        EngineChoice engine =
            (random.nextBoolean() ? node.timerView : node.transactionView).engine();
        var unused =
            engine
                .choose(engine.status().inCharge().other())
                .thenRun(() -> counts.add("engine switches"));
      }
    }
  }

  private void work(int worker) throws IOException {
    try {
      var unused = node.workers.get(worker).runOnce();
    } finally {
      history.follow(node.store.log());
    }
    clients.observe(history.model().takeMoved());
    clients.takeAnswers();
    audit().checkBounds();
  }

  private void stop() {
    machine.faults.setDead(true);
    if (node != null) {
      node.abandon();
      node = null;
    }
    machine.faults.setDead(false);
  }

  private void die() throws IOException {
    stop();
    if (random.nextInt(3) > 0) {
      machine.disk.cutPower();
      powerWasCut = true;
      counts.add("power cuts");
    } else {
      counts.add("kills");
    }
    if (random.nextInt(5) == 0) {
      machine.faults.crashAfter(random.nextInt(12));
    }
  }

  private void start() throws IOException {
    node = new Node(machine, clients);
    counts.add("unsynced records lost", history.recover(node.store.log(), powerWasCut));
    powerWasCut = false;
    history.follow(node.store.log());
    clients.observe(history.model().takeMoved());
    history.model().bornAt.forEach(node::install);
    clients.connect(node);
    audit().checkBounds();
    audit().checkQueues();
    audit().checkPending();
  }

  private void checkAgainstRebuild() throws IOException {
    workUntil(this::areViewsCurrent, Node.APPLIER + 1, 500);
    Audit.Rows rows = audit().checkPending();
    stop();
    Path indexes = machine.storeRoot().resolve("basalt-index");
    if (random.nextBoolean()) {
      DurableFiles.deleteTree(indexes);
    } else {
      spoilOneFileIn(indexes);
    }
    start();
    Audit.same("rows", rows, audit().checkPending());
  }

  private void spoilOneFileIn(Path directory) throws IOException {
    try (Stream<Path> tree = Files.walk(directory)) {
      List<Path> files = tree.filter(Files::isRegularFile).toList();
      Path file = files.get(random.nextInt(files.size()));
      if (random.nextInt(3) == 0) {
        Files.delete(file);
      } else {
        try (FileChannel open = FileChannel.open(file, StandardOpenOption.WRITE)) {
          open.truncate(random.nextBoolean() ? 0 : random.nextLong(open.size() + 1));
        }
      }
      counts.add("index files emptied, cut or removed");
    }
  }

  private boolean areViewsCurrent() {
    return node.views.stream().allMatch(view -> view.checkpoint() == node.store.log().end());
  }

  /** Every timer must fire, and every transaction must run out of checks. */
  private void drain() throws IOException {
    workUntil(
        () ->
            history.model().living(State.TIMED).isEmpty()
                && history.model().living(State.OPEN).isEmpty(),
        node.workers.size(),
        10_000);
    audit().checkQueues();
  }

  private void workUntil(BooleanSupplier done, int workers, int millisPerTurn) throws IOException {
    for (int turn = 0; !done.getAsBoolean(); turn++) {
      check(
          turn < CALM_TURNS_MAX, "the store does not finish its work, though the faults are over");
      machine.time.pass(millisPerTurn);
      for (int worker = 0; worker < workers; worker++) {
        work(worker);
      }
    }
  }

  private Audit audit() {
    return new Audit(node, history.model());
  }
}
