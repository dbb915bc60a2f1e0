package io.basaltmq.cli.admin;

import io.basaltmq.broker.core.admin.Overview;
import io.basaltmq.cli.text.Output;
import io.basaltmq.cli.text.Terminal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** {@code bin/basalt topics}. */
@CommandLine.Command(
    name = "topics",
    description =
        "Lists each broker's topics, with their messages, send rate, groups, timers and transactions.",
    footerHeading = "%nExamples:%n",
    footer = {"  basalt topics", "  basalt topics --contains order --system --json"})
public final class TopicsCommand implements Callable<Integer> {
  private static final List<String> HEADINGS =
      List.of(
          "TOPIC", "QUEUES", "ACCESS", "MESSAGES", "SENT/S", "GROUPS", "TIMERS", "TRANSACTIONS");

  private final Terminal terminal;

  @Mixin BrokerOptions options = new BrokerOptions();
  @Mixin NameListing listing = new NameListing();
  @Mixin Output output = new Output();

  public TopicsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    try (Brokers brokers = options.connect()) {
      List<NameListing.Listed<Overview.TopicEntry>> found = new ArrayList<>();
      int status =
          listing.gather(brokers, RequestCode.LIST_TOPICS, TopicsCommand::read, found, terminal);
      if (output.isJson()) {
        terminal.out().println(Output.json(found));
      } else {
        NameListing.print(found, "topic", HEADINGS, TopicsCommand::row, terminal.out());
      }
      return status;
    }
  }

  private static NameListing.Part<Overview.TopicEntry> read(Command reply) {
    Overview.TopicPage page = reply.jsonBody(Overview.TopicPage.class);
    return new NameListing.Part<>(page.topics(), page.nextPage(), page.matching());
  }

  private static List<Object> row(Overview.TopicEntry topic) {
    return List.of(
        topic.name(),
        topic.readQueues() == topic.writeQueues()
            ? Integer.toString(topic.readQueues())
            : "%d read, %d write".formatted(topic.readQueues(), topic.writeQueues()),
        (Permission.allows(topic.permission(), Permission.READ) ? "r" : "-")
            + (Permission.allows(topic.permission(), Permission.WRITE) ? "w" : "-"),
        topic.messages(),
        topic.sentPerSecond(),
        topic.groups(),
        topic.pendingTimers(),
        topic.openTransactions());
  }
}
