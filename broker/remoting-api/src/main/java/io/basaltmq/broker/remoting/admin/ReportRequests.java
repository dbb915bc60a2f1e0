package io.basaltmq.broker.remoting.admin;

import io.basaltmq.broker.core.admin.GroupDetails;
import io.basaltmq.broker.core.admin.GroupReports;
import io.basaltmq.broker.core.admin.Overview;
import io.basaltmq.broker.core.admin.TopicReports;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/** Serves the reports that {@code bin/basalt} shows. */
public final class ReportRequests {
  private final TopicReports topics;
  private final GroupReports groups;
  private final GroupDetails details;

  public ReportRequests(TopicReports topics, GroupReports groups, GroupDetails details) {
    this.topics = topics;
    this.groups = groups;
    this.details = details;
  }

  /**
   * {@code viewsAreCurrent} completes once the counts of timers and transactions have caught up.
   */
  public void addTo(Routes routes, Supplier<CompletionStage<?>> viewsAreCurrent, Executor disk) {
    Map.<Integer, Function<Command, Object>>of(
            RequestCode.LIST_TOPICS, request -> topics.list(request.header(Overview.Query.class)),
            RequestCode.LIST_GROUPS, request -> groups.list(request.header(Overview.Query.class)),
            RequestCode.SHOW_GROUP,
                request -> details.of(request.header(Overview.OfGroup.class).group()))
        .forEach(
            (code, body) ->
                routes.onBlockingAfter(
                    code,
                    viewsAreCurrent,
                    disk,
                    (request, peer) -> Command.success().withJsonBody(body.apply(request))));
  }
}
