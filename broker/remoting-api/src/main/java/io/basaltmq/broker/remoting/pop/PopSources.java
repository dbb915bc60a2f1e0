package io.basaltmq.broker.remoting.pop;

import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.pull.HeldPullBudget;
import io.basaltmq.broker.core.pull.PullSettings;
import io.basaltmq.broker.remoting.pull.PullHandler;
import io.basaltmq.common.message.Names;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * What the handlers of pops read and change.
 *
 * @param deadLetters makes a dead letter of the message at a log offset
 */
public record PopSources(
    Pops pops,
    PullHandler.Sources shared,
    PullSettings settings,
    HeldPullBudget budget,
    BiFunction<GroupConfig, Long, CompletableFuture<?>> deadLetters) {
  /** The topics in which RocketMQ left the group's retries, in either of its forms. */
  Stream<Topic> retryTopics(String group, String topic) {
    // The first form is also the name of another group's own retries.
    return Stream.of("_", "+")
        .filter(separator -> shared.groups().find(group + separator + topic) == null)
        .flatMap(
            separator ->
                Stream.ofNullable(
                    shared.topics().find(Names.RETRY_PREFIX + group + separator + topic)));
  }
}
