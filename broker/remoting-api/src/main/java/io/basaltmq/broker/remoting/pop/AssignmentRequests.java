package io.basaltmq.broker.remoting.pop;

import io.basaltmq.broker.core.client.Consumers;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.pop.Allocation;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.RequestMode;
import io.basaltmq.namesrv.protocol.TopicRoute;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells a push consumer which queues are its own, and whether to pull or to pop them. */
public final class AssignmentRequests {
  /** Asks a name server for a topic's queues on all brokers. */
  @FunctionalInterface
  public interface RouteSource {
    List<TopicRoute.Queues> queuesOf(String topic) throws IOException;
  }

  private record Query(
      String topic,
      String consumerGroup,
      String clientId,
      String strategyName,
      String messageModel) {}

  private record Assignment(MessageQueue messageQueue, RequestMode.Mode mode) {}

  /** Without a list, a consumer keeps the queues that it has. */
  private record Assignments(@Nullable List<Assignment> messageQueueAssignments) {}

  private final Groups groups;
  private final Consumers consumers;
  private final RouteSource routes;
  private final Supplier<RequestMode.Mode> defaultMode;
  private final Supplier<Integer> defaultSharing;

  public AssignmentRequests(
      Groups groups,
      Consumers consumers,
      RouteSource routes,
      Supplier<RequestMode.Mode> defaultMode,
      Supplier<Integer> defaultSharing) {
    this.groups = groups;
    this.consumers = consumers;
    this.routes = routes;
    this.defaultMode = defaultMode;
    this.defaultSharing = defaultSharing;
  }

  public void addTo(Routes served, Executor blocking) {
    served.onBlocking(
        RequestCode.QUERY_ASSIGNMENT,
        blocking,
        (request, peer) -> Command.success().withJsonBody(assign(request.jsonBody(Query.class))));
  }

  private Assignments assign(Query query) throws IOException {
    Topics.checkIsLegal(query.topic);
    List<MessageQueue> queues =
        routes.queuesOf(query.topic).stream()
            .filter(broker -> Permission.allows(broker.perm(), Permission.READ))
            .sorted(Comparator.comparing(TopicRoute.Queues::brokerName))
            .flatMap(
                broker ->
                    IntStream.range(0, broker.readQueueNums())
                        .mapToObj(id -> new MessageQueue(broker.brokerName(), id, query.topic)))
            .toList();
    List<String> members = consumers.clientIds(query.consumerGroup);
    int index = members.indexOf(query.clientId);
    boolean broadcasts = query.messageModel.equals("BROADCASTING");
    if (queues.isEmpty() || (index < 0 && !broadcasts)) {
      return new Assignments(null);
    }
    RequestMode mode = modeOf(query);
    Collection<MessageQueue> own =
        broadcasts
            ? queues
            : Allocation.of(queues, index, members.size(), query.strategyName, mode);
    return new Assignments(
        own.stream()
            .map(queue -> new Assignment(queue, broadcasts ? RequestMode.Mode.PULL : mode.mode()))
            .toList());
  }

  private RequestMode modeOf(Query query) {
    RequestMode.Mode usual =
        query.topic.startsWith(Names.RETRY_PREFIX) ? RequestMode.Mode.PULL : defaultMode.get();
    return groups
        .rulesOf(query.consumerGroup)
        .requestModes()
        .getOrDefault(
            query.topic,
            new RequestMode(query.consumerGroup, query.topic, usual, defaultSharing.get()));
  }
}
