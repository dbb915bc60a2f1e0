package io.basaltmq.bench;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Holds the broker, and its slave if it has one, to its acknowledgements. */
final class Audit {
  private static final Duration POLL = Duration.ofMillis(10);

  /** Brokers index in the order of the log, so the queues of the latest sends stand for all. */
  private static final int LATEST_SENDS = 512;

  private final Admin admin;
  private final Puller puller;
  private final Ledger states;
  private final Duration patience;
  private final @Nullable Audit slave;

  Audit(Admin admin, Puller puller, Ledger states, Duration patience) {
    this(admin, puller, states, patience, null);
  }

  private Audit(
      Admin admin, Puller puller, Ledger states, Duration patience, @Nullable Audit slave) {
    this.slave = slave;
    this.admin = admin;
    this.puller = puller;
    this.states = states;
    this.patience = patience;
  }

  /** An audit that asks all the same of a slave. */
  Audit withSlave(Admin slaveAdmin, Puller slavePuller) {
    return new Audit(
        admin, puller, states, patience, new Audit(slaveAdmin, slavePuller, states, patience));
  }

  boolean hasSlave() {
    return slave != null;
  }

  /** Waits for the queues to reach what was acknowledged, since a broker may index afterwards. */
  void awaitReadable() {
    long start = System.nanoTime();
    int[] queues =
        states.queues() <= LATEST_SENDS
            ? allQueues()
            : IntStream.rangeClosed(Math.max(1, states.sent() - LATEST_SENDS), states.sent())
                .map(states::queueOf)
                .toArray();
    for (String problem;
        (problem = shortfall(queues, admin.queueEnds(states.shape(), queues))) != null; ) {
      if (System.nanoTime() - start > patience.toNanos()) {
        throw new BenchFailure("%s", problem);
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    onSlave(Audit::awaitReadable);
  }

  private @Nullable String shortfall(int[] queues, long[] ends) {
    for (int i = 0; i < queues.length; i++) {
      if (ends[i] < states.endOf(queues[i])) {
        return "Queue "
            + queues[i]
            + " still ends at "
            + ends[i]
            + ", but offset "
            + (states.endOf(queues[i]) - 1)
            + " was acknowledged.";
      }
    }
    return null;
  }

  private int[] allQueues() {
    return IntStream.range(0, states.queues()).toArray();
  }

  /** Reads every acknowledged message in full, and returns how many there are. */
  long readBack(Tally tally) {
    return readBack(new long[states.queues()], tally);
  }

  /** The same, from these offsets on. */
  long readBack(long[] from, Tally tally) {
    awaitReadable();
    long stored = LongStream.of(admin.queueEnds(states.shape(), allQueues())).sum();
    if (stored > states.sent()) {
      throw new BenchFailure(
          "The queues hold %d messages, but %d were sent.", stored, states.sent());
    }
    puller.read(from, states.ends(), RecordCheck.Depth.CONTENT, tally);
    onSlave(audit -> audit.readBack(from, tally));
    return states.acknowledged() - LongStream.of(from).sum();
  }

  private void onSlave(Consumer<Audit> check) {
    if (slave == null) {
      return;
    }
    try {
      check.accept(slave);
    } catch (BenchFailure e) {
      throw new BenchFailure("On the slave: %s", e.getMessage());
    }
  }
}
