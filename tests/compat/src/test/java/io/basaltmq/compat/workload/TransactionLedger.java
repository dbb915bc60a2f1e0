package io.basaltmq.compat.workload;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What was decided and answered about each transaction, and the checker of it. */
final class TransactionLedger {
  static final class Entry {
    final String name;
    final boolean commits;

    /** Until then its producer does not know the outcome. */
    final long decidedAt;

    final AtomicInteger verdictsAccepted = new AtomicInteger();
    volatile long logOffset = -1;

    /** A verdict whose answer a kill took may have counted, and then no check follows. */
    volatile boolean verdictSent;

    /** When the broker first answered a verdict, by which time one had counted. */
    volatile long settledAt = Long.MAX_VALUE;

    volatile boolean settledByCheck;
    volatile boolean checkedAgainOnceSettled;

    private Entry(String name, boolean commits, long decidedAt) {
      this.name = name;
      this.commits = commits;
      this.decidedAt = decidedAt;
    }

    boolean isSettled() {
      return settledAt != Long.MAX_VALUE;
    }

    @Override
    public String toString() {
      return "%s at log offset %d, to %s".formatted(name, logOffset, commits ? "commit" : "undo");
    }
  }

  private final Map<String, Entry> entries = new ConcurrentHashMap<>();

  /** Call it before the send, which may be stored and never acknowledged. */
  Entry add(String name, boolean commits, long decidedAt) {
    var entry = new Entry(name, commits, decidedAt);
    entries.put(name, entry);
    return entry;
  }

  Entry get(String name) {
    return entries.get(name);
  }

  /** The acknowledged ones for which no verdict has been answered. */
  List<Entry> unsettled() {
    return entries.values().stream().filter(one -> one.logOffset >= 0 && !one.isSettled()).toList();
  }

  Tally check(Follower follower) {
    var tally = new Tally();
    for (Entry one : entries.values()) {
      List<Follower.Sighting> seen = follower.sightingsOf(one.name);
      boolean acknowledged = one.logOffset >= 0;
      String story = one + ", seen " + seen;
      tally.event("opened", acknowledged);
      tally.event("committed", one.commits && one.isSettled());
      tally.event("rolled back", !one.commits && one.isSettled());
      tally.event("settled by a check", one.settledByCheck);
      tally.event(
          "carried and settled",
          acknowledged && one.isSettled() && follower.wasDeleted(one.logOffset, one.settledAt));
      tally.fault("lost", one.commits && one.isSettled() && seen.isEmpty(), story);
      tally.fault("twice", seen.size() > 1, story);
      tally.fault(
          "visible without a commit", !seen.isEmpty() && !(one.commits && one.verdictSent), story);
      tally.fault("open and never checked", acknowledged && !one.isSettled(), story);
      tally.fault("with two verdicts accepted", one.verdictsAccepted.get() > 1, story);
      tally.fault("checked again once settled", one.checkedAgainOnceSettled, story);
    }
    return tally;
  }
}
