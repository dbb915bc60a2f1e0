package io.basaltmq.compat.workload;

import io.basaltmq.compat.support.BrokerApi;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;

/** Calls that are put off, and made on whichever connection is free by then. */
final class Later {
  private record Call(long at, Consumer<BrokerApi> action) {}

  private final Queue<Call> calls = new PriorityQueue<>(Comparator.comparingLong(Call::at));

  synchronized void at(long millis, Consumer<BrokerApi> action) {
    calls.add(new Call(millis, action));
  }

  void runOneIfDue(BrokerApi broker) {
    Call due = takeDue();
    if (due != null) {
      due.action().accept(broker);
    }
  }

  private synchronized Call takeDue() {
    return !calls.isEmpty() && calls.peek().at() <= System.currentTimeMillis()
        ? calls.remove()
        : null;
  }
}
