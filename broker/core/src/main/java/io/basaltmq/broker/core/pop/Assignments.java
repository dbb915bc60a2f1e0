package io.basaltmq.broker.core.pop;

import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.common.topic.RequestMode;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells a push consumer which queues are its own, and whether to pull or to pop them. */
public final class Assignments {
  /** The one that asks. */
  public record Consumer(String group, String clientId, boolean broadcasts) {}

  public record Assignment(MessageQueue messageQueue, RequestMode.Mode mode) {}

  private final Groups groups;
  private final Consumers consumers;
  private final Supplier<RequestMode.Mode> defaultMode;
  private final Supplier<Integer> defaultSharing;

  public Assignments(
      Groups groups,
      Consumers consumers,
      Supplier<RequestMode.Mode> defaultMode,
      Supplier<Integer> defaultSharing) {
    this.groups = groups;
    this.consumers = consumers;
    this.defaultMode = defaultMode;
    this.defaultSharing = defaultSharing;
  }

  /**
   * Empty if the consumer is to keep the queues that it has.
   *
   * @param readable the topic's queues on all brokers
   */
  public Optional<List<Assignment>> of(
      Consumer consumer, String topic, List<MessageQueue> readable, String strategy) {
    List<String> members = consumers.clientIds(consumer.group);
    int index = members.indexOf(consumer.clientId);
    if (readable.isEmpty() || (index < 0 && !consumer.broadcasts)) {
      return Optional.empty();
    }
    List<MessageQueue> queues =
        readable.stream().sorted(Comparator.comparing(MessageQueue::brokerName)).toList();
    RequestMode mode = modeOf(consumer.group, topic);
    Collection<MessageQueue> own =
        consumer.broadcasts ? queues : Allocation.of(queues, index, members.size(), strategy, mode);
    RequestMode.Mode how = consumer.broadcasts ? RequestMode.Mode.PULL : mode.mode();
    return Optional.of(own.stream().map(queue -> new Assignment(queue, how)).toList());
  }

  private RequestMode modeOf(String group, String topic) {
    RequestMode.Mode usual =
        topic.startsWith(Names.RETRY_PREFIX) ? RequestMode.Mode.PULL : defaultMode.get();
    return groups
        .rulesOf(group)
        .requestModes()
        .getOrDefault(topic, new RequestMode(group, topic, usual, defaultSharing.get()));
  }
}
