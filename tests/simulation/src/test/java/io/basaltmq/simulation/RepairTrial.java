package io.basaltmq.simulation;

import static io.basaltmq.simulation.Invariants.check;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.basaltmq.common.lifecycle.DurableFiles;
import io.basaltmq.common.lifecycle.Worker;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.simulation.History.Event;
import io.basaltmq.store.file.StoreLayout;
import io.basaltmq.store.file.inspect.LogCheck;
import io.basaltmq.store.file.log.Damage;
import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.log.LogRepair;
import io.basaltmq.store.file.log.LogWalk;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.transaction.CheckChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;

/** Damages a stopped node's log, repairs it, and checks that all the rest is still served. */
record RepairTrial(Machine machine, Model model, Random random, Counts counts) {
  private static final int TURNS = 40;

  void run(LogFiles files, Range<Long> whole, CheckChannel producers) throws IOException {
    if (whole.isEmpty()) {
      return;
    }
    for (int i = random.nextInt(3); i >= 0; i--) {
      damage(files, whole, random.nextLong(whole.lowerEndpoint(), whole.upperEndpoint()));
    }
    var store = StoreLayout.of(machine.storeRoot());
    RangeSet<Long> lost = TreeRangeSet.create();
    for (LogRepair.Hole hole :
        LogRepair.run(files, whole.upperEndpoint(), store.setAside(), at -> {})) {
      lost.add(Range.closedOpen(hole.from(), hole.to()));
    }
    LogCheck.run(
        files,
        whole.upperEndpoint(),
        damage -> check(false, "after a repair, %s", damage),
        (what, done, total) -> {});
    if (hidesDamage(files, whole)) {
      counts.add("zeroed headers that passed for RocketMQ's");
      return;
    }
    counts.add("logs damaged and repaired");
    for (int start = 0; start < 2; start++) {
      if (start == 1 || random.nextBoolean()) {
        DurableFiles.deleteTree(store.indexes());
      }
      var node = new Node(machine, producers);
      try {
        model.bornAt.forEach(node::install);
        checkQueues(node, lost);
        work(node);
      } finally {
        node.abandon();
      }
    }
  }

  private void damage(LogFiles files, Range<Long> whole, long logOffset) throws IOException {
    Path file = files.fileOf(logOffset);
    long position = logOffset - files.startOf(logOffset);
    int kind = random.nextInt(5);
    if (kind == 0 && files.startOf(logOffset) > whole.lowerEndpoint()) {
      Files.deleteIfExists(file);
    } else if (Files.exists(file)) {
      try (FileChannel open = FileChannel.open(file, StandardOpenOption.WRITE)) {
        byte[] bytes = new byte[kind == 1 ? 1 : 1 + random.nextInt(900)];
        if (kind != 2) {
          random.nextBytes(bytes);
        }
        if (kind == 3) {
          open.truncate(position);
        } else {
          open.write(ByteBuffer.wrap(bytes), position);
        }
      }
    }
  }

  /** The limit that docs/reliability.md states: RocketMQ's records have only their body checked. */
  private static boolean hidesDamage(LogFiles files, Range<Long> whole) throws IOException {
    boolean[] found = {false};
    LogWalk.run(
        files,
        whole.lowerEndpoint(),
        0,
        new LogWalk.Visitor() {
          @Override
          public boolean record(MessageRecord record) {
            found[0] = record.isForeign() && !record.isFiller();
            return !found[0];
          }

          @Override
          public void damage(Damage damage) {}
        });
    return found[0];
  }

  private void checkQueues(Node node, RangeSet<Long> lost) {
    try (LogReader log = node.store.log().reader()) {
      model.queues.forEach(
          (name, events) -> {
            // Without the marker of its creation, a rebuild cannot tell one incarnation from the
            // last.
            if (!lost.contains(model.bornAt.getOrDefault(name.topic(), -1L))) {
              LiveQueue queue = node.store.queues().of(name.topic()).queue(name.id());
              events.stream()
                  .filter(
                      event -> event.logOffset() >= Math.max(model.floor, node.store.log().start()))
                  .forEach(event -> checkOffset(queue, event, lost, log));
            }
          });
    }
  }

  private static void checkOffset(
      LiveQueue queue, Event event, RangeSet<Long> lost, LogReader log) {
    long offset = event.record().queueOffset();
    long found = OffsetLookup.logOffsetOf(queue, offset);
    if (!lost.contains(event.logOffset())) {
      check(
          found == event.logOffset()
              && Arrays.equals(log.read(found).toBytes(), event.record().toBytes()),
          "a repair has not kept offset %s of %s",
          offset,
          event.topic());
    } else if (lost.contains(found)) {
      check(
          log.read(found) == null && log.isLost(found),
          "offset %s of %s must read as lost",
          offset,
          event.topic());
    }
  }

  /** Timers fire, transactions run out of checks and markers are appended, with no failure. */
  private void work(Node node) throws IOException {
    machine.expiring = false;
    for (int turn = 0; turn < TURNS; turn++) {
      machine.time.pass(10_000);
      for (Worker worker : node.workers) {
        var unused = worker.runOnce();
      }
    }
    check(node.timers.pendingByTopic().isEmpty(), "timers are stuck after a repair");
    check(node.transactions.openByTopic().isEmpty(), "transactions are stuck after a repair");
  }
}
