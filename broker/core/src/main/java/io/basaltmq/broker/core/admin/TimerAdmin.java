package io.basaltmq.broker.core.admin;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists, shows and cancels timers. */
public final class TimerAdmin {
  private TimerAdmin() {}

  /**
   * The header of {@code LIST_TIMERS}.
   *
   * @param fromMillis the earliest due time
   * @param toMillis the latest due time
   * @param page the {@link Listing#nextPage} of the reply before
   */
  public record Query(
      @Nullable String topic,
      @Nullable Long fromMillis,
      @Nullable Long toMillis,
      int limit,
      @Nullable String page) {}

  /**
   * The body of its reply.
   *
   * @param nextPage absent at the end. A page before the end may have fewer timers than asked for.
   * @param pendingByTopic all of the broker's, whatever the query
   * @param dropped since the broker started, because their topic was deleted
   */
  public record Listing(
      List<Entry> timers,
      @Nullable String nextPage,
      Map<String, Long> pendingByTopic,
      long dropped) {}

  public record Entry(String id, long dueAtMillis, String topic, String uniqueKey, String keys) {}

  /**
   * The header of {@code SHOW_TIMER}, whose reply's body is the timer's record, and of {@code
   * CANCEL_TIMER}.
   */
  public record OfTimer(String id) {}
}
