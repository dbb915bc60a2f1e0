package io.basaltmq.cli.admin;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import io.basaltmq.broker.core.admin.Overview;
import io.basaltmq.cli.text.Amounts;
import io.basaltmq.cli.text.Durations;
import io.basaltmq.cli.text.LegalNames;
import io.basaltmq.cli.text.Output;
import io.basaltmq.cli.text.Printable;
import io.basaltmq.cli.text.Table;
import io.basaltmq.cli.text.Terminal;
import io.basaltmq.common.message.Names;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code bin/basalt groups}. */
@CommandLine.Command(
    name = "groups",
    description =
        "Lists each broker's consumer groups with their lag. Of one group it shows each queue's lag, who holds the queue, its oldest unconsumed message, and what keeps the group from consuming.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  basalt groups",
      "  basalt groups billing",
      "  basalt groups billing --broker broker-a --json"
    })
public final class GroupsCommand implements Callable<Integer> {
  private static final List<String> HEADINGS =
      List.of("GROUP", "MEMBERS", "LAG", "RETRIES", "DEAD LETTERS", "PULLED/S");

  /** One group on one broker. */
  private record Shown(String broker, long deadLettersToRedrive, Overview.GroupDetail detail) {}

  private final Terminal terminal;

  @Mixin BrokerOptions options = new BrokerOptions();
  @Mixin NameListing listing = new NameListing();
  @Mixin Output output = new Output();

  @Parameters(paramLabel = "GROUP", arity = "0..1", description = "Show this group in full.")
  @Nullable String name;

  public GroupsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  static IOException noSuchGroup(String group) {
    return new IOException(
        "There is no consumer group " + group + ". List them with: basalt groups");
  }

  @Override
  public Integer call() throws IOException {
    LegalNames.require(name, Names::groupProblem);
    try (Brokers brokers = options.connect()) {
      return name == null ? list(brokers) : show(brokers, name);
    }
  }

  private int list(Brokers brokers) throws IOException {
    List<NameListing.Listed<Overview.GroupEntry>> found = new ArrayList<>();
    int status =
        listing.gather(brokers, RequestCode.LIST_GROUPS, GroupsCommand::read, found, terminal);
    if (output.isJson()) {
      terminal.out().println(Output.json(found));
    } else {
      NameListing.print(found, "group", HEADINGS, GroupsCommand::row, terminal.out());
    }
    return status;
  }

  private static NameListing.Part<Overview.GroupEntry> read(Command reply) {
    Overview.GroupPage page = reply.jsonBody(Overview.GroupPage.class);
    return new NameListing.Part<>(page.groups(), page.nextPage(), page.matching());
  }

  private static List<Object> row(Overview.GroupEntry group) {
    return List.of(
        group.name(),
        group.members(),
        group.lag(),
        group.retries(),
        group.deadLetters(),
        group.pulledPerSecond());
  }

  private int show(Brokers brokers, String group) throws IOException {
    List<Shown> found = new ArrayList<>();
    Command request = Command.of(RequestCode.SHOW_GROUP).withHeader(new Overview.OfGroup(group));
    int status =
        Outcomes.ofEach(
            brokers.chosen(),
            terminal,
            broker -> {
              Command reply = brokers.call(broker, request, ResponseCode.GROUP_NOT_EXIST);
              if (reply.code() == ResponseCode.SUCCESS) {
                long waiting =
                    Redrive.plan(brokers, broker, group).map(Redrive::waiting).orElse(0L);
                found.add(
                    new Shown(broker.name(), waiting, reply.jsonBody(Overview.GroupDetail.class)));
              }
            });
    if (found.isEmpty() && status == ExitCode.OK) {
      throw noSuchGroup(group);
    }
    if (output.isJson()) {
      terminal.out().println(Output.json(found));
    } else {
      for (int i = 0; i < found.size(); i++) {
        if (i > 0) {
          terminal.out().println();
        }
        print(found.get(i));
      }
    }
    return status;
  }

  private void print(Shown shown) {
    Overview.GroupDetail detail = shown.detail;
    Overview.GroupEntry group = detail.group();
    terminal
        .out()
        .println(
            Printable.line(
                String.format(
                    Locale.ROOT,
                    "%s on %s: lag %,d, retries %,d, dead letters %,d (%,d not redriven), pulled %.1f a second",
                    group.name(),
                    shown.broker,
                    group.lag(),
                    group.retries(),
                    group.deadLetters(),
                    shown.deadLettersToRedrive,
                    group.pulledPerSecond())));
    detail
        .problems()
        .forEach(problem -> terminal.out().println(Printable.line("Problem: " + problem)));
    if (!detail.members().isEmpty()) {
      var members = new Table("CLIENT", "ADDRESS", "VERSION", "MODE", "SUBSCRIPTIONS");
      for (Overview.GroupMember member : detail.members()) {
        members.add(
            member.clientId(),
            member.address(),
            member.language() + " " + member.version(),
            member.broadcasting() ? "broadcasting" : "clustering",
            Joiner.on(", ")
                .withKeyValueSeparator(": ")
                .join(new TreeMap<>(member.subscriptions())));
      }
      terminal.out().println();
      members.print(terminal.out());
    }
    if (!detail.queues().isEmpty()) {
      var queues =
          new Table(
              "TOPIC",
              "QUEUE",
              "COMMITTED",
              "END",
              "LAG",
              "IN FLIGHT",
              "HOLDER",
              "OLDEST UNCONSUMED");
      for (Overview.QueueLag queue : detail.queues()) {
        queues.add(
            queue.topic(),
            queue.queueId(),
            Objects.<Object>requireNonNullElse(queue.committed(), ""),
            queue.maxOffset(),
            queue.lag(),
            queue.inFlight(),
            Strings.nullToEmpty(queue.holder()) + (queue.locked() ? " (locked)" : ""),
            describe(queue.oldest()));
      }
      terminal.out().println();
      queues.print(terminal.out());
    }
    if (detail.queuesLeftOut() > 0) {
      terminal
          .out()
          .println("Left out, with less lag: " + Amounts.of(detail.queuesLeftOut(), "queue"));
    }
  }

  private static String describe(Overview.@Nullable Unconsumed oldest) {
    return oldest == null
        ? ""
        : Durations.format(Duration.ofMillis(oldest.ageMillis()))
            + " old, id "
            + oldest.offsetId()
            + (oldest.keys().isEmpty() ? "" : ", keys " + oldest.keys())
            + (oldest.tags().isEmpty() ? "" : ", tag " + oldest.tags());
  }
}
