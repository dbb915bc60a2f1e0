package io.basaltmq.bench;

import java.util.BitSet;
import java.util.function.IntToLongFunction;

/** Messages that are sent for one purpose, and what became of each of them. */
final class Cohort {
  enum Kind {
    MESSAGE,
    TIMER,
    /** A timer that is due long after the run. */
    PARKED_TIMER,
    /** A half message that is committed as soon as it is acknowledged. */
    TRANSACTION,
    /** A half message that is committed when the broker asks. */
    OPEN_TRANSACTION;

    boolean isHalf() {
      return this == TRANSACTION || this == OPEN_TRANSACTION;
    }
  }

  private final int id;
  private final Kind kind;
  private final IntToLongFunction dueMillisByIndex;
  private final Tally sends;
  private final Samples lateness = new Samples();
  private final BitSet acknowledged = new BitSet();
  private final BitSet committed = new BitSet();
  private final BitSet arrived = new BitSet();
  private int issued;
  private long awaited;
  private long early;
  private long doubled;

  Cohort(int id, String phase, Kind kind, IntToLongFunction dueMillisByIndex) {
    this.id = id;
    this.kind = kind;
    this.dueMillisByIndex = dueMillisByIndex;
    this.sends = new Tally(phase);
  }

  Parcel issue() {
    int index = issued++;
    return new Parcel(id, index, dueMillisByIndex.applyAsLong(index));
  }

  /** A message may arrive before its acknowledgement, which comes on another connection. */
  void acknowledge(Parcel parcel, long latencyNanos) {
    acknowledged.set(parcel.index());
    awaited += arrived.get(parcel.index()) ? 0 : 1;
    sends.succeeded(1, latencyNanos);
  }

  void commit(Parcel parcel) {
    committed.set(parcel.index());
  }

  void arrive(Parcel parcel, long nowMicros) {
    int index = parcel.index();
    if (index < 0 || index >= issued) {
      throw new BenchFailure("%s arrived, and was never sent.", parcel);
    }
    if (arrived.get(index)) {
      doubled++;
      return;
    }
    arrived.set(index);
    awaited -= acknowledged.get(index) ? 1 : 0;
    if (parcel.dueMillis() != Parcel.NOT_A_TIMER) {
      long dueMicros = parcel.dueMillis() * 1000;
      lateness.add(dueMicros, nowMicros - dueMicros);
      early += nowMicros < dueMicros ? 1 : 0;
    } else if (kind.isHalf() && !committed.get(index)) {
      early++;
    }
  }

  Kind kind() {
    return kind;
  }

  Tally sends() {
    return sends;
  }

  long acknowledged() {
    return sends.messages();
  }

  /** Acknowledged, meant to arrive within the run, and not seen yet. */
  long missing() {
    return kind == Kind.PARKED_TIMER ? 0 : awaited;
  }

  /** Seen before their time, or before their commit was sent. */
  long early() {
    return early;
  }

  /** Copies beyond each message's first. */
  long doubled() {
    return doubled;
  }

  /** From each timer's due time to its first arrival. */
  Samples lateness() {
    return lateness;
  }
}
