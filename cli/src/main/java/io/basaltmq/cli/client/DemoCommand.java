package io.basaltmq.cli.client;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.basaltmq.cli.client.GroupReader.Message;
import io.basaltmq.cli.client.Session.NoNameServerException;
import io.basaltmq.cli.client.Session.Queue;
import io.basaltmq.cli.server.TemporaryServers;
import io.basaltmq.cli.server.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code bin/basalt demo}. */
@Command(
    name = "demo",
    description =
        "Sends a few messages and reads them back: through the running broker, else through a"
            + " temporary one.")
public final class DemoCommand implements Callable<Integer> {
  private static final String TOPIC = "BasaltDemo";
  private static final String GROUP = "basalt-demo";
  private static final int MESSAGES = 8;
  private static final int READ_ROUNDS = 50;
  private static final Duration READ_PAUSE = Duration.ofMillis(100);

  private final Terminal terminal;

  @Mixin ClientOptions options = new ClientOptions();

  public DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    List<HostAndPort> nameServers = options.nameServers();
    try {
      showThrough(nameServers);
    } catch (NoNameServerException nothingRuns) {
      terminal
          .out()
          .printf(
              "No name server answers at %s, so this runs on a temporary broker.%n",
              nameServers.stream().map(HostAndPort::toString).collect(Collectors.joining(";")));
      try (TemporaryServers servers = TemporaryServers.start(terminal)) {
        showThrough(List.of(servers.nameServer()));
      }
    }
    return ExitCode.OK;
  }

  private void showThrough(List<HostAndPort> nameServers) throws IOException {
    try (var session = new Session(nameServers)) {
      var sender = new Sender(session, TOPIC, InstantSource.system());
      List<Queue> queues = sender.queues().stream().limit(MESSAGES).toList();
      terminal.out().printf("Topic %s, on the broker at %s%n", TOPIC, queues.get(0).address());

      Set<Message> unread = new HashSet<>();
      for (int number = 0; number < MESSAGES; number++) {
        Queue queue = queues.get(number % queues.size());
        String body = "Hello, BasaltMQ #" + (number + 1);
        var sent = new Message(queue, sender.send(queue, body, Map.of()).queueOffset(), body);
        unread.add(sent);
        show("sent", sent);
      }
      readBack(new GroupReader(session, TOPIC, GROUP), queues, unread);
    }
    terminal.out().printf("All %d messages went through.%n", MESSAGES);
  }

  private void readBack(GroupReader reader, List<Queue> queues, Set<Message> unread)
      throws IOException {
    // RocketMQ's broker indexes a message a moment after it has acknowledged it.
    for (int round = 0; round < READ_ROUNDS && !unread.isEmpty(); round++) {
      if (round > 0) {
        Uninterruptibles.sleepUninterruptibly(READ_PAUSE);
      }
      for (Queue queue : queues) {
        reader.drain(
            queue,
            Long.MAX_VALUE,
            message -> {
              unread.remove(message);
              show("received", message);
            });
      }
    }
    if (!unread.isEmpty()) {
      throw new IOException(unread.size() + " of the messages did not come back.");
    }
  }

  private void show(String verb, Message message) {
    String line =
        "  %-8s  %s  (%s, offset %d)"
            .formatted(verb, message.body(), message.queue(), message.offset());
    terminal.out().println(Printable.line(line));
  }
}
