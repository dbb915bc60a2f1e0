package io.basaltmq.broker.remoting.pop;

import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.pop.Assignments;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.namesrv.protocol.TopicRoute;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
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

  /** Without a list, a consumer keeps the queues that it has. */
  private record Assigned(@Nullable List<Assignments.Assignment> messageQueueAssignments) {}

  private final Assignments assignments;
  private final RouteSource routes;

  public AssignmentRequests(Assignments assignments, RouteSource routes) {
    this.assignments = assignments;
    this.routes = routes;
  }

  public void addTo(Routes served, Executor blocking) {
    served.onBlocking(
        RequestCode.QUERY_ASSIGNMENT,
        blocking,
        (request, peer) -> Command.success().withJsonBody(assign(request.jsonBody(Query.class))));
  }

  private Assigned assign(Query query) throws IOException {
    Topics.checkIsLegal(query.topic);
    List<MessageQueue> queues =
        routes.queuesOf(query.topic).stream()
            .filter(broker -> Permission.allows(broker.perm(), Permission.READ))
            .flatMap(
                broker ->
                    IntStream.range(0, broker.readQueueNums())
                        .mapToObj(id -> new MessageQueue(broker.brokerName(), id, query.topic)))
            .toList();
    var member =
        new Assignments.Consumer(
            query.consumerGroup, query.clientId, query.messageModel.equals("BROADCASTING"));
    return new Assigned(
        assignments.of(member, query.topic, queues, query.strategyName).orElse(null));
  }
}
