package io.basaltmq.simulation;

import java.io.IOException;

/** Decides what becomes of each operation that changes the disk. */
final class Faults {
  /** Ends the process in the middle of whatever it does. No handler catches it. */
  static final class Crash extends Error {
    private static final long serialVersionUID = 1L;

    private Crash() {
      super("crash", null, false, false);
    }
  }

  /** A failure of the disk, for which the broker may stop. */
  static final class DiskError extends IOException {
    private static final long serialVersionUID = 1L;

    private DiskError() {
      super("Input/output error");
    }
  }

  /** A full disk, which a running broker must outlast. */
  static final class DiskFull extends IOException {
    private static final long serialVersionUID = 1L;

    private DiskFull() {
      super("No space left on device");
    }
  }

  private static final int NEVER = -1;

  private final Counts counts;
  private int untilCrash = NEVER;
  private int untilError = NEVER;
  private int untilFull = NEVER;
  private boolean dead;

  Faults(Counts counts) {
    this.counts = counts;
  }

  void crashAfter(int operations) {
    untilCrash = operations;
  }

  void failAfter(int operations) {
    untilError = operations;
  }

  void fillAfter(int writes) {
    untilFull = isFull() ? 0 : writes;
  }

  void makeRoom() {
    untilFull = NEVER;
  }

  boolean isFull() {
    return untilFull == 0;
  }

  void heal() {
    untilCrash = NEVER;
    untilError = NEVER;
    makeRoom();
  }

  /** While the process is dead, nothing that it still tries reaches the disk. */
  void setDead(boolean value) {
    dead = value;
  }

  /** Throws if this operation is not to complete. */
  void strike(Operation operation) throws IOException {
    if (dead) {
      throw new DiskError();
    }
    if (untilCrash != NEVER && untilCrash-- == 0) {
      dead = true;
      counts.add("crashes within a file operation");
      throw new Crash();
    }
    if (untilError != NEVER && untilError-- == 0) {
      counts.add("failed " + operation.plural);
      throw new DiskError();
    }
    if (operation == Operation.WRITE && untilFull != NEVER) {
      if (isFull()) {
        counts.add("writes to a full disk");
        throw new DiskFull();
      }
      untilFull--;
    }
  }

  boolean isDead() {
    return dead;
  }

  enum Operation {
    WRITE("writes"),
    SYNC("syncs"),
    OTHER("changes of a name or a length");

    private final String plural;

    Operation(String plural) {
      this.plural = plural;
    }
  }
}
