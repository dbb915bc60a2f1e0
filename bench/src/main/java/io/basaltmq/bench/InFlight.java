package io.basaltmq.bench;

/**
 * A connection's unanswered requests. Replies come in any order, so an opaque carries its request's
 * slot in the low bits, and above them a counter that exposes a repeated reply.
 */
final class InFlight {
  /** Every opaque has the same number of digits, so that it can be patched into a frame. */
  static final int FIRST_OPAQUE = 1_000_000_000;

  static final int OPAQUE_DIGITS = 10;

  private static final int SLOT_BITS = 12;
  static final int CAPACITY_MAX = 1 << SLOT_BITS;
  private static final int COUNTER_MASK = (1 << (30 - SLOT_BITS)) - 1;
  private static final int VACANT = 0;

  private final int[] opaques;
  private final int[] tags;
  private final long[] startNanos;
  private final int[] vacant;
  private int size;
  private int counter;

  InFlight(int capacity) {
    opaques = new int[capacity];
    tags = new int[capacity];
    startNanos = new long[capacity];
    vacant = new int[capacity];
    for (int slot = 0; slot < capacity; slot++) {
      vacant[slot] = slot;
    }
  }

  int size() {
    return size;
  }

  boolean isFull() {
    return size == opaques.length;
  }

  /** The opaque of the request that {@link #add} registers next. */
  int nextOpaque() {
    return FIRST_OPAQUE + (((counter & COUNTER_MASK) << SLOT_BITS) | vacant[size]);
  }

  void add(int tag, long nowNanos) {
    int slot = vacant[size];
    opaques[slot] = nextOpaque();
    tags[slot] = tag;
    startNanos[slot] = nowNanos;
    size++;
    counter++;
  }

  /** Returns the answered request's slot, which can be read until the next {@link #add}. */
  int remove(long opaque) {
    int slot = (int) ((opaque - FIRST_OPAQUE) & (CAPACITY_MAX - 1));
    if (opaque == VACANT || slot >= opaques.length || opaques[slot] != opaque) {
      throw new BenchFailure("The broker answered opaque %d, which is not in flight.", opaque);
    }
    opaques[slot] = VACANT;
    vacant[--size] = slot;
    return slot;
  }

  int tag(int slot) {
    return tags[slot];
  }

  long startNanos(int slot) {
    return startNanos[slot];
  }
}
