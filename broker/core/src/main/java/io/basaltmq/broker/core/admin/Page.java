package io.basaltmq.broker.core.admin;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import io.basaltmq.common.refusal.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The next few of some names, in order.
 *
 * @param matching on all pages together
 */
record Page(List<String> names, @Nullable String next, int matching) {
  private static final int NAMES_MAX = 1000;

  static Page of(Stream<String> all, Overview.Query query) {
    if (query.limit() < 1) {
      throw Refusal.invalid("limit is %d, and must be at least 1", query.limit());
    }
    int limit = Math.min(query.limit(), NAMES_MAX);
    String part = Ascii.toLowerCase(Strings.nullToEmpty(query.contains()));
    String after = Strings.nullToEmpty(query.page());
    List<String> matching = all.filter(name -> Ascii.toLowerCase(name).contains(part)).toList();
    List<String> first =
        matching.stream()
            .filter(name -> name.compareTo(after) > 0)
            .collect(Comparators.least(limit + 1, Comparator.<String>naturalOrder()));
    return first.size() > limit
        ? new Page(first.subList(0, limit), first.get(limit - 1), matching.size())
        : new Page(first, null, matching.size());
  }
}
