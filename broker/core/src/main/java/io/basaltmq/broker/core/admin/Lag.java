package io.basaltmq.broker.core.admin;

import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * How far one group is behind in one topic. A filter does not lessen it.
 *
 * @param inFlight the part of the messages that has been pulled
 */
public record Lag(ConsumerOffsets.Pair pair, long messages, long inFlight) {
  /** One queue's part of it. */
  public record InQueue(ConsumerOffsets.Pair pair, LiveQueue queue, long messages, long inFlight) {}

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
    List<InQueue> queues = inQueues(pair);
    return new Lag(
        pair,
        queues.stream().mapToLong(InQueue::messages).sum(),
        queues.stream().mapToLong(InQueue::inFlight).sum());
  }

  /** Beyond a lowered {@code readQueueNums}, only the pops in flight are still to be consumed. */
  public static List<InQueue> inQueues(ConsumerOffsets.Pair pair) {
    int readable = pair.topic().config().readQueueNums();
    Stream<InQueue> withdrawn =
        pair.progress()
            .poppedQueues()
            .filter(id -> id >= readable)
            .mapToObj(id -> inQueue(pair, pair.topic().queues().queue(id)))
            .filter(all -> all.inFlight > 0)
            .map(all -> new InQueue(pair, all.queue, all.inFlight, all.inFlight));
    return Stream.concat(
            pair.topic().usedReadQueues().map(queue -> inQueue(pair, queue)), withdrawn)
        .toList();
  }

  private static InQueue inQueue(ConsumerOffsets.Pair pair, LiveQueue queue) {
    long first = pair.progress().firstUnconsumed(queue);
    long pulled = Math.max(0, pair.progress().firstUnpulled(queue) - first);
    long done = Math.min(pulled, pair.progress().acknowledgedAhead(queue.id()));
    return new InQueue(pair, queue, queue.maxOffset() - first - done, pulled - done);
  }

  public long ready() {
    return messages - inFlight;
  }

  /** When the oldest of its messages was stored. */
  public OptionalLong oldestStoredAt(OffsetLookup lookup) {
    return oldest(lookup, InQueue::messages, pair.progress()::firstUnconsumed);
  }

  /** The same, of those that have not been pulled. */
  public OptionalLong oldestReadyStoredAt(OffsetLookup lookup) {
    return oldest(lookup, part -> part.messages - part.inFlight, pair.progress()::firstUnpulled);
  }

  private OptionalLong oldest(
      OffsetLookup lookup, ToLongFunction<InQueue> count, ToLongFunction<LiveQueue> first) {
    return messages == 0
        ? OptionalLong.empty()
        : inQueues(pair).stream()
            .filter(part -> count.applyAsLong(part) > 0)
            .map(InQueue::queue)
            .flatMapToLong(queue -> lookup.storedAt(queue, first.applyAsLong(queue)).stream())
            .min();
  }
}
