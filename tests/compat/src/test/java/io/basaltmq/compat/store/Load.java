package io.basaltmq.compat.store;

import static io.basaltmq.compat.support.Messages.padded;

import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Wire;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.rocketmq.common.message.MessageQueue;

/** One connection that keeps sends in flight until the broker dies, and notes each reply. */
final class Load {
  private static final int IN_FLIGHT = 32;
  private static final int SENDS_MAX = 200_000;

  /** What the broker promised. */
  record Ack(String body, int queueId, long queueOffset, String offsetMessageId) {}

  private final Wire wire;
  private final List<MessageQueue> queues;
  private final String name;
  private final Random random;
  private final Map<Integer, String> unanswered = new HashMap<>();
  private int sent;

  Load(Wire wire, List<MessageQueue> queues, String name, long seed) {
    this.wire = wire;
    this.queues = queues;
    this.name = name;
    this.random = new Random(seed);
  }

  /** Runs on its own thread. The result completes when the connection has ended. */
  CompletableFuture<Void> start(Consumer<Ack> acks) {
    return CompletableFuture.runAsync(() -> run(acks), task -> new Thread(task, name).start());
  }

  private void run(Consumer<Ack> acks) {
    for (Optional<Frame> reply = refillAndRead(); reply.isPresent(); reply = refillAndRead()) {
      Frame ack = reply.get().ok();
      acks.accept(
          new Ack(
              unanswered.remove(ack.command().getOpaque()),
              (int) ack.number("queueId"),
              ack.number("queueOffset"),
              ack.field("msgId")));
    }
  }

  private Optional<Frame> refillAndRead() {
    try {
      while (unanswered.size() < IN_FLIGHT && sent < SENDS_MAX) {
        String body = padded(name + "-" + sent++, 40 + random.nextInt(1_500));
        MessageQueue queue = queues.get(random.nextInt(queues.size()));
        unanswered.put(wire.send(Requests.sendV2(queue, body)), body);
      }
    } catch (UncheckedIOException brokerGone) {
      // Replies that it sent before may still wait to be read.
    }
    return wire.readUnlessClosed();
  }
}
