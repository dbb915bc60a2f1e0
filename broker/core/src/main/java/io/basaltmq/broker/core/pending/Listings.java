package io.basaltmq.broker.core.pending;

import com.google.common.base.Ascii;
import io.basaltmq.broker.core.admin.TimerAdmin;
import io.basaltmq.broker.core.admin.TransactionAdmin;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.timer.Timer;
import io.basaltmq.timer.TimerKey;
import io.basaltmq.transaction.Transaction;
import org.jspecify.annotations.Nullable;

/** The rows in which {@code bin/basalt} and the console list timers and transactions. */
public final class Listings {
  private static final int PAGE_MAX = 1000;
  private static final int EXCERPT_CHARS_MAX = 200;

  private Listings() {}

  public static int pageSize(int asked) {
    if (asked < 1) {
      throw Refusal.invalid("limit is %d, and must be at least 1", asked);
    }
    return Math.min(asked, PAGE_MAX);
  }

  public static TimerAdmin.Entry entry(Timer timer, @Nullable MessageRecord record) {
    return new TimerAdmin.Entry(
        timer.key().toString(),
        timer.key().dueAt(),
        timer.topic(),
        excerpt(record, Property.UNIQUE_KEY),
        excerpt(record, Property.KEYS));
  }

  public static TransactionAdmin.Entry entry(
      Transaction open, @Nullable MessageRecord record, long nowMillis) {
    return new TransactionAdmin.Entry(
        open.id(),
        open.topic(),
        open.group(),
        Math.max(0, nowMillis - open.openedAt()),
        open.checks(),
        excerpt(record, Property.UNIQUE_KEY),
        excerpt(record, Property.KEYS));
  }

  /** Reads the id that a row gives a timer, or throws a refusal. */
  public static TimerKey timerKey(String id) {
    return TimerKey.parse(id)
        .orElseThrow(
            () -> Refusal.invalid("\"%s\" is not a timer's id, such as 1767225600000-4096", id));
  }

  /** Empty if the record has been carried and deleted since it was listed. */
  private static String excerpt(@Nullable MessageRecord record, Property property) {
    return record == null
        ? ""
        : Ascii.truncate(record.property(property), EXCERPT_CHARS_MAX, "...");
  }
}
