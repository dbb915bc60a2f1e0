package io.basaltmq.compat.workload;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What was asked and answered about each timer, and the checker of it. */
final class TimerLedger {
  enum Recall {
    NOT_ASKED,
    UNANSWERED,
    TAKEN,
    REFUSED
  }

  /** Written by one actor at a time. */
  static final class Entry {
    final String name;
    final long notBefore;
    volatile long logOffset = -1;
    volatile Recall recall = Recall.NOT_ASKED;
    volatile long recallAnsweredAt;

    private Entry(String name, long notBefore) {
      this.name = name;
      this.notBefore = notBefore;
    }

    @Override
    public String toString() {
      return "%s at log offset %d, due %d, recall %s".formatted(name, logOffset, notBefore, recall);
    }
  }

  private final Queue<Entry> entries = new ConcurrentLinkedQueue<>();

  /** Call it before the send, which may be stored and never acknowledged. */
  Entry add(String name, long notBefore) {
    var entry = new Entry(name, notBefore);
    entries.add(entry);
    return entry;
  }

  Tally check(Follower follower) {
    var tally = new Tally();
    for (Entry timer : entries) {
      List<Follower.Sighting> seen = follower.sightingsOf(timer.name);
      boolean acknowledged = timer.logOffset >= 0;
      boolean taken = timer.recall == Recall.TAKEN;
      boolean refused = timer.recall == Recall.REFUSED;
      boolean owed = acknowledged && (timer.recall == Recall.NOT_ASKED || refused);
      String story = timer + ", seen " + seen;
      tally.event("set", acknowledged);
      tally.event("fired", !seen.isEmpty());
      tally.event(
          "carried and fired",
          owed && !seen.isEmpty() && follower.wasDeleted(timer.logOffset, seen.get(0).at()));
      tally.event("recalled", taken);
      tally.event("recalled too late", refused);
      tally.fault("lost", owed && seen.isEmpty(), story);
      tally.fault("twice", seen.size() > 1, story);
      tally.fault("early", seen.stream().anyMatch(one -> one.at() < timer.notBefore), story);
      tally.fault("fired after a recall", taken && !seen.isEmpty(), story);
      tally.fault(
          "refused a recall while pending",
          refused && timer.recallAnsweredAt < timer.notBefore,
          story);
    }
    return tally;
  }
}
