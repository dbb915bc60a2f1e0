package io.basaltmq.broker.core.pop;

import static java.util.Objects.requireNonNullElse;

import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.common.topic.RequestMode;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Shares a topic's queues out among a group's consumers, as RocketMQ's clients would among
 * themselves.
 */
final class Allocation {
  private Allocation() {}

  /**
   * The queues of one consumer.
   *
   * @param queues of all brokers, in the order that every broker agrees on
   * @param index the consumer's place among the group's, by their ids
   */
  static Set<MessageQueue> of(
      List<MessageQueue> queues, int index, int consumers, String strategy, RequestMode mode) {
    if (mode.mode() == RequestMode.Mode.PULL) {
      return own(queues, index, consumers, strategy);
    }
    int others = requireNonNullElse(mode.popShareQueueNum(), 0);
    if (others <= 0 || others >= consumers - 1) {
      return queues.stream()
          .map(queue -> new MessageQueue(queue.brokerName(), -1, queue.topic()))
          .collect(Collectors.toSet());
    }
    if (consumers > queues.size()) {
      return Set.of(queues.get(index % queues.size()));
    }
    return IntStream.rangeClosed(index, index + others)
        .boxed()
        .flatMap(each -> own(queues, each % consumers, consumers, strategy).stream())
        .collect(Collectors.toSet());
  }

  private static Set<MessageQueue> own(
      List<MessageQueue> queues, int index, int consumers, String strategy) {
    IntStream places =
        switch (strategy) {
          case "AVG" ->
              IntStream.range(
                  runStart(index, consumers, queues.size()),
                  runStart(index + 1, consumers, queues.size()));
          case "AVG_BY_CIRCLE" ->
              IntStream.iterate(index, place -> place < queues.size(), place -> place + consumers);
          default ->
              throw Refusal.unsupported(
                  "sharing out queues by " + strategy + " (use AVG or AVG_BY_CIRCLE)");
        };
    return places.mapToObj(queues::get).collect(Collectors.toSet());
  }

  /** Each consumer has a run of queues, and the first ones have one more. */
  private static int runStart(int index, int consumers, int queues) {
    return index * (queues / consumers) + Math.min(index, queues % consumers);
  }
}
