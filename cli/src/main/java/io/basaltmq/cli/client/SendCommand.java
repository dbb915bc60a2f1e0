package io.basaltmq.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.basaltmq.cli.client.Sender.Receipt;
import io.basaltmq.cli.client.Session.Queue;
import io.basaltmq.cli.server.Terminal;
import io.basaltmq.common.message.Property;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bin/basalt send}. */
@Command(
    name = "send",
    description = "Sends messages to a topic. They go to one queue, and so keep their order.")
public final class SendCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final InputStream input;

  @Mixin ClientOptions options = new ClientOptions();

  @Parameters(index = "0", paramLabel = "TOPIC", description = "Created if it does not exist.")
  String topic = "";

  @Parameters(
      index = "1..*",
      paramLabel = "BODY",
      description = "One message each. Without any, each non-empty line of standard input is one.")
  List<String> bodies = new ArrayList<>();

  @Option(names = "--tag", paramLabel = "TAG", description = "For consumers to filter by.")
  String tag = "";

  @Option(names = "--key", paramLabel = "KEY", description = "To look the messages up by.")
  String key = "";

  public SendCommand(Terminal terminal, InputStream input) {
    this.terminal = terminal;
    this.input = input;
  }

  @Override
  public Integer call() throws IOException {
    if (bodies.contains("")) {
      throw new IOException("A message's body may not be empty.");
    }
    try (var session = new Session(options.nameServers())) {
      var sender = new Sender(session, topic, InstantSource.system());
      Queue queue = sender.queues().get(0);
      if (bodies.isEmpty()) {
        sendLines(sender, queue);
      }
      for (String body : bodies) {
        send(sender, queue, body);
      }
    }
    return ExitCode.OK;
  }

  private void sendLines(Sender sender, Queue queue) throws IOException {
    var lines = new BufferedReader(new InputStreamReader(input, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (!line.isEmpty()) {
        send(sender, queue, line);
      }
    }
  }

  private void send(Sender sender, Queue queue, String body) throws IOException {
    Receipt receipt = sender.send(queue, body, Map.of(Property.TAGS, tag, Property.KEYS, key));
    String line =
        "Sent to %s: %s, offset %d, id %s"
            .formatted(topic, queue, receipt.queueOffset(), receipt.msgId());
    terminal.out().println(Printable.line(line));
  }
}
