package io.basaltmq.broker.console;

import com.google.common.primitives.Longs;
import io.basaltmq.broker.core.admin.TransactionAdmin;
import io.basaltmq.broker.core.pending.TransactionListing;
import io.basaltmq.common.refusal.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows the transactions' view as it is, like {@link PendingTimers}. */
public final class OpenTransactions {
  record Page(List<TransactionAdmin.Entry> transactions, @Nullable String nextPage) {}

  private final TransactionListing listing;

  public OpenTransactions(TransactionListing listing) {
    this.listing = listing;
  }

  Page list(Target target) throws IOException {
    Long page = target.number("page").orElse(null);
    TransactionAdmin.Listing found =
        listing.list(
            new TransactionAdmin.Query(
                target.text("topic").orElse(null),
                target.text("group").orElse(null),
                target.limit(),
                page));
    return new Page(found.transactions(), Objects.toString(found.nextPage(), null));
  }

  ShownMessage message(String name) throws IOException {
    Long id = Longs.tryParse(name);
    if (id == null || id < 0) {
      throw Refusal.invalid("\"%s\" is not a transaction's id, which is a number", name);
    }
    return listing.read(id, ShownMessage::of);
  }
}
