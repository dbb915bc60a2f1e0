package io.basaltmq.broker.core.admin;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists open transactions, settles them, and has them checked. */
public final class TransactionAdmin {
  private TransactionAdmin() {}

  /**
   * The header of {@code LIST_TRANSACTIONS}.
   *
   * @param page the {@link Listing#nextPage} of the reply before
   */
  public record Query(
      @Nullable String topic, @Nullable String group, int limit, @Nullable Long page) {}

  /**
   * The body of its reply, oldest first.
   *
   * @param nextPage absent at the end. A page before the end may have fewer entries than asked for.
   * @param openByTopic all of the broker's, whatever the query
   */
  public record Listing(
      List<Entry> transactions, @Nullable Long nextPage, Map<String, Long> openByTopic) {}

  /** One open transaction. Its id is the log offset of its half message. */
  public record Entry(
      long id,
      String topic,
      String group,
      long ageMillis,
      int checks,
      String uniqueKey,
      String keys) {}

  /**
   * The header of {@code COMMIT_TRANSACTION}, {@code ROLL_BACK_TRANSACTION} and {@code
   * CHECK_TRANSACTION_NOW}.
   */
  public record OfTransaction(long id) {}
}
