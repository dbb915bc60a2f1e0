package io.basaltmq.compat.workload;

import io.basaltmq.compat.support.Frame;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Numbered messages that one reader has yet to see. It forgets the rest, so a long run stays small.
 */
final class Owed {
  /** For each, a log offset that is not past its own. */
  private final NavigableMap<Integer, Long> floors = new TreeMap<>();

  private int next;
  private int acknowledged;
  private long latestLogOffset;

  /** Sends so many, and returns the first's number. They are owed unless the send fails. */
  int send(int count, IntFunction<Frame> fromFirstNumber) {
    int first = open(count);
    try {
      Frame reply = fromFirstNumber.apply(first).ok();
      acknowledge(count, reply.logOffset());
      return first;
    } catch (UncheckedIOException unanswered) {
      IntStream.range(first, first + count).forEach(this::settle);
      throw unanswered;
    }
  }

  synchronized void settle(int number) {
    floors.remove(number);
  }

  synchronized List<Integer> numbers() {
    return List.copyOf(floors.keySet());
  }

  synchronized int acknowledged() {
    return acknowledged;
  }

  synchronized long neededFrom() {
    return floors.isEmpty() ? Long.MAX_VALUE : floors.firstEntry().getValue();
  }

  private synchronized int open(int count) {
    for (int i = 0; i < count; i++) {
      floors.put(next++, latestLogOffset);
    }
    return next - count;
  }

  private synchronized void acknowledge(int count, long logOffset) {
    acknowledged += count;
    latestLogOffset = Math.max(latestLogOffset, logOffset);
  }
}
