package io.basaltmq.broker.console;

import io.basaltmq.broker.core.admin.BrokerStatus;
import io.basaltmq.broker.core.admin.Overview;
import io.basaltmq.broker.remoting.admin.Reports;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.replication.ReplicationStatus;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;

/** The routes under {@code /api/}. They and their fields are a promise: see docs/console.md. */
public final class Api {
  /** Which broker this is. */
  public record Identity(String name, String cluster, String address) {}

  /** Where the answers come from. */
  public record Sources(
      Readiness readiness,
      Supplier<BrokerStatus> stores,
      Supplier<ReplicationStatus> replication,
      Reports reports,
      MessageSearch messages,
      PendingTimers timers,
      OpenTransactions transactions) {}

  private record Status(
      String name,
      String cluster,
      String address,
      long startedAtMillis,
      long nowMillis,
      Readiness.State readiness,
      Overview.Totals totals,
      long logStart,
      long logEnd,
      List<BrokerStatus.Store> stores,
      ReplicationStatus replication) {}

  static final String PREFIX = "/api/";

  private final Identity identity;
  private final Sources sources;
  private final InstantSource clock;
  private final long startedAtMillis;

  public Api(Identity identity, Sources sources, InstantSource clock) {
    this.identity = identity;
    this.sources = sources;
    this.clock = clock;
    this.startedAtMillis = clock.millis();
  }

  /** What to write as JSON. It may wait for the disk. */
  Object answer(Target target) throws IOException {
    String route = target.path().substring(PREFIX.length());
    return switch (route) {
      case "status" -> status();
      case "topics" -> sources.reports.topics(queryIn(target));
      case "groups" -> sources.reports.groups(queryIn(target));
      case "timers" -> sources.timers.list(target);
      case "timers/due" -> sources.timers.due();
      case "transactions" -> sources.transactions.list(target);
      case "messages" -> sources.messages.find(target);
      default -> one(route);
    };
  }

  private Object one(String route) throws IOException {
    int nameAt = route.indexOf('/') + 1;
    String name = route.substring(nameAt);
    return switch (route.substring(0, nameAt)) {
      case "groups/" -> sources.reports.group(name);
      case "timers/" -> sources.timers.message(name);
      case "transactions/" -> sources.transactions.message(name);
      default -> throw new Refusal(Cause.NOT_FOUND, "there is no such route");
    };
  }

  private Status status() {
    BrokerStatus stores = sources.stores.get();
    return new Status(
        identity.name,
        identity.cluster,
        identity.address,
        startedAtMillis,
        clock.millis(),
        sources.readiness.now(),
        sources.reports.totals(),
        stores.logStart(),
        stores.logEnd(),
        stores.stores(),
        sources.replication.get());
  }

  private static Overview.Query queryIn(Target target) {
    return new Overview.Query(
        target.text("contains").orElse(null),
        target.text("page").orElse(null),
        target.limit(),
        target.flag("system"));
  }
}
