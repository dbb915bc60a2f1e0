package io.basaltmq.cli;

import com.google.common.util.concurrent.RateLimiter;
import io.basaltmq.harness.Server;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Sends, sets timers and runs transactions until it is closed, and notes the log offset of each.
 */
final class Load implements AutoCloseable {
  final Queue<Long> sent = new ConcurrentLinkedQueue<>();
  final Queue<Long> timers = new ConcurrentLinkedQueue<>();
  final Queue<Long> transactions = new ConcurrentLinkedQueue<>();

  private final AtomicBoolean going = new AtomicBoolean(true);
  private final CompletableFuture<?> ended;

  Load(Server broker) {
    ended = CompletableFuture.runAsync(() -> run(broker), task -> new Thread(task, "load").start());
  }

  private void run(Server broker) {
    RateLimiter pace = RateLimiter.create(100);
    try (var client = new RawClient(broker)) {
      for (int i = 0; going.get(); i++) {
        pace.acquire();
        sent.add(client.send("Orders", "x".repeat(2000)));
        timers.add(client.sendLater("Fired", Duration.ofMillis(20 + i % 10 * 150), "timer " + i));
        long id = client.openTransaction("Paid", "payment " + i);
        transactions.add(id);
        if (i % 20 != 0) {
          client.commitTransaction(id);
        }
      }
    }
  }

  @Override
  public void close() {
    going.set(false);
    ended.join();
  }
}
