package io.basaltmq.broker.report;

import io.basaltmq.broker.client.Consumers;
import io.basaltmq.broker.metadata.ConsumerOffsets;
import io.basaltmq.broker.metadata.Groups;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * How far one group is behind in one topic. A filter does not lessen it.
 *
 * @param inFlight the part of the messages that has been pulled
 */
public record Lag(ConsumerOffsets.Pair pair, long messages, long inFlight) {
  /** Of each group that exists, in each topic that it consumes and has not left. */
  public static Stream<Lag> ofAll(
      Stream<ConsumerOffsets.Pair> pairs, Groups groups, Consumers consumers) {
    return pairs
        .filter(
            pair ->
                groups.find(pair.group()) != null
                    && (!pair.progress().committed().isEmpty()
                        || consumers.sharesOut(pair.group(), pair.topic().name()))
                    && (pair.topic().isForRetries()
                        || !consumers.hasLeft(pair.group(), pair.topic().name())))
        .map(Lag::of);
  }

  private static Lag of(ConsumerOffsets.Pair pair) {
    long messages = 0;
    long inFlight = 0;
    for (LiveQueue queue : pair.topic().usedReadQueues().toList()) {
      long first = pair.progress().firstUnconsumed(queue);
      long pulled = Math.max(0, pair.progress().firstUnpulled(queue) - first);
      long done = Math.min(pulled, pair.progress().acknowledgedAhead(queue.id()));
      inFlight += pulled - done;
      messages += queue.maxOffset() - first - done;
    }
    return new Lag(pair, messages, inFlight);
  }

  public long ready() {
    return messages - inFlight;
  }

  /** When the oldest of its messages was stored. */
  public OptionalLong oldestStoredAt(OffsetLookup lookup) {
    return oldest(lookup, pair.progress()::firstUnconsumed);
  }

  /** The same, of those that have not been pulled. */
  public OptionalLong oldestReadyStoredAt(OffsetLookup lookup) {
    return oldest(lookup, pair.progress()::firstUnpulled);
  }

  private OptionalLong oldest(OffsetLookup lookup, ToLongFunction<LiveQueue> first) {
    return messages == 0
        ? OptionalLong.empty()
        : pair.topic()
            .usedReadQueues()
            .flatMapToLong(queue -> lookup.storedAt(queue, first.applyAsLong(queue)).stream())
            .min();
  }
}
