package io.basaltmq.broker.core.client;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One consumer of a group, as of its last heartbeat.
 *
 * @param fingerprint of the heartbeat that brought the subscriptions, or 0
 */
public record Member(
    Client client,
    boolean broadcasting,
    Mode mode,
    Start start,
    Map<String, Subscription> subscriptions,
    int fingerprint) {
  /** RocketMQ's names for a consumer that pulls by itself, is pushed to, or pops. */
  public enum Mode {
    CONSUME_ACTIVELY,
    CONSUME_PASSIVELY,
    CONSUME_POP
  }

  /** Where it begins in a queue in which its group has no offset. */
  public enum Start {
    CONSUME_FROM_LAST_OFFSET,
    CONSUME_FROM_LAST_OFFSET_AND_FROM_MIN_WHEN_BOOT_FIRST,
    CONSUME_FROM_MIN_OFFSET,
    CONSUME_FROM_MAX_OFFSET,
    CONSUME_FROM_FIRST_OFFSET,
    CONSUME_FROM_TIMESTAMP
  }

  /**
   * Reads a name or an ordinal. These are only shown, so an unknown one must not cost the
   * heartbeat.
   */
  static <E extends Enum<E>> E choice(@Nullable String text, E otherwise) {
    List<E> choices = List.of(otherwise.getDeclaringClass().getEnumConstants());
    return choices.stream()
        .filter(
            each ->
                each.name().equalsIgnoreCase(text)
                    || String.valueOf(choices.indexOf(each)).equals(text))
        .findFirst()
        .orElse(otherwise);
  }
}
