package io.basaltmq.bench;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the broker, and its slave if it has one, to its acknowledgements. */
final class Audit {
  private static final Duration POLL = Duration.ofMillis(10);

  private final Admin admin;
  private final Puller puller;
  private final Ledger ledger;
  private final Duration patience;
  private final @Nullable Audit slave;

  Audit(Admin admin, Puller puller, Ledger ledger, Duration patience) {
    this(admin, puller, ledger, patience, null);
  }

  private Audit(
      Admin admin, Puller puller, Ledger ledger, Duration patience, @Nullable Audit slave) {
    this.slave = slave;
    this.admin = admin;
    this.puller = puller;
    this.ledger = ledger;
    this.patience = patience;
  }

  /** An audit that asks all the same of a slave. */
  Audit withSlave(Admin slaveAdmin, Puller slavePuller) {
    return new Audit(
        admin, puller, ledger, patience, new Audit(slaveAdmin, slavePuller, ledger, patience));
  }

  boolean hasSlave() {
    return slave != null;
  }

  /** Waits for the queues to reach what was acknowledged, since a broker may index afterwards. */
  void awaitReadable() {
    long start = System.nanoTime();
    long[] ends = ledger.ends();
    for (int queue = 0; queue < ends.length; queue++) {
      for (long end = admin.queueEnd(queue); end < ends[queue]; end = admin.queueEnd(queue)) {
        if (System.nanoTime() - start > patience.toNanos()) {
          throw new BenchFailure(
              "Queue %d still ends at %d, but offset %d was acknowledged.",
              queue, end, ends[queue] - 1);
        }
        LockSupport.parkNanos(POLL.toNanos());
      }
    }
    onSlave(Audit::awaitReadable);
  }

  /** Reads every acknowledged message in full, and returns how many there are. */
  long readBack(Tally tally) {
    awaitReadable();
    long stored = 0;
    for (int queue = 0; queue < ledger.queues(); queue++) {
      stored += admin.queueEnd(queue);
    }
    if (stored > ledger.sent()) {
      throw new BenchFailure(
          "The queues hold %d messages, but %d were sent.", stored, ledger.sent());
    }
    puller.read(new long[ledger.queues()], ledger.ends(), RecordCheck.Depth.CONTENT, tally);
    onSlave(audit -> audit.readBack(tally));
    return ledger.acknowledged();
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
