package io.basaltmq.migration;

import java.util.function.Predicate;

/**
 * The topics that exist without being stored.
 *
 * @param isBuiltIn those that come from the broker's settings
 * @param isInternal those that only the broker writes to
 */
public record BrokersTopics(Predicate<String> isBuiltIn, Predicate<String> isInternal) {
  public boolean includes(String topic) {
    return isBuiltIn.test(topic) || isInternal.test(topic);
  }
}
