package io.basaltmq.broker.console;

import io.basaltmq.broker.core.admin.TimerAdmin;
import io.basaltmq.broker.core.pending.TimerListing;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the timers' view as it is. Hurrying it to the log's end would cost each look a sync. */
public final class PendingTimers {
  record Page(List<TimerAdmin.Entry> timers, @Nullable String nextPage) {}

  private final TimerListing listing;

  public PendingTimers(TimerListing listing) {
    this.listing = listing;
  }

  Page list(Target target) throws IOException {
    TimerAdmin.Listing found =
        listing.list(
            new TimerAdmin.Query(
                target.text("topic").orElse(null),
                null,
                null,
                target.limit(),
                target.text("page").orElse(null)));
    return new Page(found.timers(), found.nextPage());
  }

  TimerListing.Due due() throws IOException {
    return listing.due();
  }

  ShownMessage message(String id) throws IOException {
    return listing.read(id, ShownMessage::of);
  }
}
