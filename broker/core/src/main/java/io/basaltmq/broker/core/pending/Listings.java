package io.basaltmq.broker.core.pending;

import com.google.common.base.Ascii;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.refusal.Refusal;
import org.jspecify.annotations.Nullable;

/** What the listings of timers and transactions share. */
final class Listings {
  private static final int PAGE_MAX = 1000;
  private static final int EXCERPT_CHARS_MAX = 200;

  private Listings() {}

  static int pageSize(int asked) {
    if (asked < 1) {
      throw Refusal.invalid("limit is %d, and must be at least 1", asked);
    }
    return Math.min(asked, PAGE_MAX);
  }

  /** Empty if the record has been carried and deleted since it was listed. */
  static String excerpt(@Nullable MessageRecord record, Property property) {
    return record == null
        ? ""
        : Ascii.truncate(record.property(property), EXCERPT_CHARS_MAX, "...");
  }
}
