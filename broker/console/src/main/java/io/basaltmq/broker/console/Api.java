package io.basaltmq.broker.console;

import io.basaltmq.broker.core.admin.GroupDetails;
import io.basaltmq.broker.core.admin.GroupReports;
import io.basaltmq.broker.core.admin.MessageLookup;
import io.basaltmq.broker.core.admin.Overview;
import io.basaltmq.broker.core.admin.TopicReports;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The routes under {@code /api/}. They and their fields are a promise: see docs/console.md. */
public final class Api {

  /** Newest first. */
  private record Found(List<ShownMessage> messages) {}

  static final String PREFIX = "/api/";

  private final StatusPage status;
  private final TopicReports topics;
  private final GroupReports groups;
  private final GroupDetails details;
  private final MessageLookup messages;
  private final PendingTimers timers;
  private final OpenTransactions transactions;

  public Api(
      StatusPage status,
      TopicReports topics,
      GroupReports groups,
      GroupDetails details,
      MessageLookup messages,
      PendingTimers timers,
      OpenTransactions transactions) {
    this.status = status;
    this.topics = topics;
    this.groups = groups;
    this.details = details;
    this.messages = messages;
    this.timers = timers;
    this.transactions = transactions;
  }

  /** What to write as JSON. It may wait for the disk. */
  Object answer(Target target) throws IOException {
    String route = target.path().substring(PREFIX.length());
    return switch (route) {
      case "status" -> status.now();
      case "topics" -> topics.list(queryIn(target));
      case "groups" -> groups.list(queryIn(target));
      case "timers" -> timers.list(target);
      case "timers/due" -> timers.due();
      case "transactions" -> transactions.list(target);
      case "messages" -> new Found(search(target).stream().map(ShownMessage::of).toList());
      default -> one(route);
    };
  }

  private Object one(String route) throws IOException {
    int nameAt = route.indexOf('/') + 1;
    String name = route.substring(nameAt);
    return switch (route.substring(0, nameAt)) {
      case "groups/" -> details.of(name);
      case "timers/" -> timers.message(name);
      case "transactions/" -> transactions.message(name);
      default -> throw new Refusal(Cause.NOT_FOUND, "there is no such route");
    };
  }

  private List<MessageRecord> search(Target target) throws IOException {
    Optional<String> id = target.text("id");
    Optional<String> key = target.text("key");
    Optional<String> topic = target.text("topic");
    if (id.isPresent() == key.isPresent()) {
      throw Refusal.invalid("give either an id or a key");
    }
    return id.isPresent()
        ? messages.byId(id.get(), topic)
        : messages.byKey(
            topic.orElseThrow(() -> Refusal.invalid("a key needs its topic")), key.orElseThrow());
  }

  private static Overview.Query queryIn(Target target) {
    return new Overview.Query(
        target.text("contains").orElse(null),
        target.text("page").orElse(null),
        target.limit(),
        target.flag("system"));
  }
}
