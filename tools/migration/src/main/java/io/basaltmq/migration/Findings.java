package io.basaltmq.migration;

import java.util.List;
import java.util.Locale;

/**
 * What a takeover carries over.
 *
 * @param delayed messages that wait by delay level, consumers' retries among them
 * @param omissions what is left behind, a line for each kind
 */
public record Findings(
    int topics,
    int groups,
    long offsets,
    long messages,
    long timers,
    long delayed,
    long transactions,
    List<String> omissions) {
  public String describe() {
    return String.format(
        Locale.ROOT,
        "%,d topics, %,d groups, %,d consumer offsets, %,d messages, %,d timers, %,d delayed and retried messages, and %,d open transactions",
        topics,
        groups,
        offsets,
        messages,
        timers,
        delayed,
        transactions);
  }
}
