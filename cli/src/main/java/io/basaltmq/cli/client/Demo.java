package io.basaltmq.cli.client;

import com.google.common.util.concurrent.Uninterruptibles;
import io.basaltmq.cli.client.Session.Queue;
import io.basaltmq.cli.text.Printable;
import io.basaltmq.common.message.Property;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What {@code basalt demo} does and tells, once it has a broker. */
final class Demo {
  private static final String TOPIC = "BasaltDemo";
  private static final String GROUP = "basalt-demo";
  private static final int MESSAGES = 8;
  private static final Duration DELAY = Duration.ofMillis(1500);
  private static final int READ_ROUNDS = 1000;
  private static final Duration READ_PAUSE = Duration.ofMillis(10);

  private final Sender sender;
  private final GroupReader reader;
  private final InstantSource clock;
  private final PrintWriter out;

  Demo(Session session, InstantSource clock, PrintWriter out) {
    this.sender = new Sender(session, TOPIC, clock);
    this.reader = new GroupReader(session, TOPIC, GROUP);
    this.clock = clock;
    this.out = out;
  }

  void run() throws IOException {
    List<Queue> queues = sender.queues().stream().limit(MESSAGES).toList();
    out.printf("Topic %s, on the broker at %s%n", TOPIC, queues.get(0).address());
    showMessages(queues);
    showTimer(queues.get(0));
  }

  private void showMessages(List<Queue> queues) throws IOException {
    List<String> bodies = new ArrayList<>();
    for (int number = 0; number < MESSAGES; number++) {
      Queue queue = queues.get(number % queues.size());
      String body = "Hello, BasaltMQ #" + (number + 1);
      show("sent", body, queue + ", offset " + sender.send(queue, body, Map.of()).queueOffset());
      bodies.add(body);
    }
    await(queues, bodies);
    out.printf("All %d messages went through.%n", MESSAGES);
  }

  private void showTimer(Queue queue) throws IOException {
    out.printf("%nA timer stays invisible until it is due.%n");
    long start = clock.millis();
    String body = "Wake up";
    sender.send(queue, body, Map.of(Property.DELAY_MILLIS, Long.toString(DELAY.toMillis())));
    show("sent", body, "with a delay of " + DELAY.toMillis() + " ms");
    await(List.of(queue), List.of(body));
    out.printf("The timer arrived after %d ms.%n", clock.millis() - start);
  }

  private void await(List<Queue> queues, List<String> bodies) throws IOException {
    List<String> unread = new ArrayList<>(bodies);
    for (int round = 0; round < READ_ROUNDS; round++) {
      for (Queue queue : queues) {
        read(queue).forEach(unread::remove);
      }
      if (unread.isEmpty()) {
        return;
      }
      Uninterruptibles.sleepUninterruptibly(READ_PAUSE);
    }
    throw new IOException("These did not come back: " + String.join("; ", unread));
  }

  /** Shows whatever is new in the queue, and returns the bodies. */
  private List<String> read(Queue queue) throws IOException {
    List<String> bodies = new ArrayList<>();
    reader.drain(
        queue,
        Long.MAX_VALUE,
        message -> {
          bodies.add(message.body());
          show("received", message.body(), queue + ", offset " + message.offset());
        });
    return bodies;
  }

  private void show(String verb, String body, String detail) {
    out.println(Printable.line("  %-11s  %s  (%s)".formatted(verb, body, detail)));
  }
}
