package io.basaltmq.broker.console;

import com.google.common.primitives.Longs;
import io.basaltmq.broker.core.admin.TransactionAdmin;
import io.basaltmq.broker.core.pending.Listings;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.transaction.TransactionPage;
import io.basaltmq.transaction.Transactions;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows the transactions' view as it is, like {@link PendingTimers}. */
public final class OpenTransactions {
  record Page(List<TransactionAdmin.Entry> transactions, @Nullable String nextPage) {}

  private final Transactions transactions;
  private final CommitLog log;
  private final InstantSource clock;

  public OpenTransactions(Transactions transactions, CommitLog log, InstantSource clock) {
    this.transactions = transactions;
    this.log = log;
    this.clock = clock;
  }

  Page list(Target target) throws IOException {
    Optional<String> topic = target.text("topic");
    Optional<String> group = target.text("group");
    TransactionPage page =
        transactions.list(
            target.number("page").orElse(0L),
            open -> allows(topic, open.topic()) && allows(group, open.group()),
            target.limit());
    try (LogReader reader = log.reader()) {
      return new Page(
          page.transactions().stream()
              .map(open -> Listings.entry(open, reader.probe(open.location()), clock.millis()))
              .toList(),
          page.nextId().isPresent() ? Long.toString(page.nextId().getAsLong()) : null);
    }
  }

  ShownMessage message(String name) throws IOException {
    Long id = Longs.tryParse(name);
    if (id == null || id < 0) {
      throw Refusal.invalid("\"%s\" is not a transaction's id, which is a number", name);
    }
    try (LogReader reader = log.reader()) {
      return transactions.list(id, open -> true, 1).transactions().stream()
          .findFirst()
          .filter(open -> open.id() == id)
          .map(open -> reader.read(open.location()))
          .map(ShownMessage::of)
          .orElseThrow(() -> new Refusal(Cause.NOT_FOUND, "transaction %d is not open", id));
    }
  }

  private static boolean allows(Optional<String> filter, String name) {
    return filter.map(name::equals).orElse(true);
  }
}
