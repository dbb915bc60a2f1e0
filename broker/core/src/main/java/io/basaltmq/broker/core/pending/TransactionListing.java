package io.basaltmq.broker.core.pending;

import static java.util.Objects.requireNonNullElse;

import io.basaltmq.broker.core.admin.TransactionAdmin;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.transaction.Transaction;
import io.basaltmq.transaction.TransactionPage;
import io.basaltmq.transaction.Transactions;
import java.io.IOException;
import java.time.InstantSource;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows the transactions' view as it is, like {@link TimerListing}. It blocks. */
public final class TransactionListing {
  private final Transactions transactions;
  private final CommitLog log;
  private final InstantSource clock;

  public TransactionListing(Transactions transactions, CommitLog log, InstantSource clock) {
    this.transactions = transactions;
    this.log = log;
    this.clock = clock;
  }

  public TransactionAdmin.Listing list(TransactionAdmin.Query query) throws IOException {
    TransactionPage page =
        transactions.list(
            Math.max(0, requireNonNullElse(query.page(), 0L)),
            open ->
                (query.topic() == null || open.topic().equals(query.topic()))
                    && (query.group() == null || open.group().equals(query.group())),
            Listings.pageSize(query.limit()));
    try (LogReader reader = log.reader()) {
      return new TransactionAdmin.Listing(
          page.transactions().stream()
              .map(open -> entry(open, reader.probe(open.location())))
              .toList(),
          page.nextId().isPresent() ? page.nextId().getAsLong() : null,
          transactions.openByTopic());
    }
  }

  /** Reads an open transaction's half message, which is valid only while the function runs. */
  public <T> T read(long id, Function<MessageRecord, T> show) throws IOException {
    try (LogReader reader = log.reader()) {
      return transactions.list(id, open -> true, 1).transactions().stream()
          .findFirst()
          .filter(open -> open.id() == id)
          .map(open -> reader.read(open.location()))
          .map(show)
          .orElseThrow(() -> new Refusal(Cause.NOT_FOUND, "transaction %d is not open", id));
    }
  }

  private TransactionAdmin.Entry entry(Transaction open, @Nullable MessageRecord record) {
    return new TransactionAdmin.Entry(
        open.id(),
        open.topic(),
        open.group(),
        Math.max(0, clock.millis() - open.openedAt()),
        open.checks(),
        Listings.excerpt(record, Property.UNIQUE_KEY),
        Listings.excerpt(record, Property.KEYS));
  }
}
