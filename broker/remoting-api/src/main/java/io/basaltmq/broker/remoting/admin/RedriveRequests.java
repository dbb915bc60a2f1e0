package io.basaltmq.broker.remoting.admin;

import com.google.common.util.concurrent.MoreExecutors;
import io.basaltmq.broker.core.admin.RedriveAdmin;
import io.basaltmq.broker.core.send.Redrive;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.concurrent.Executor;

/** Serves the requests of {@link RedriveAdmin}. */
public final class RedriveRequests {
  private RedriveRequests() {}

  public static void addTo(Routes routes, Redrive redrive, Executor disk) {
    routes.onBlocking(
        RequestCode.LIST_DEAD_LETTERS,
        disk,
        (request, peer) ->
            Command.success()
                .withJsonBody(redrive.waiting(request.header(RedriveAdmin.OfGroup.class).group())));
    // They take turns anyway, and should not hold a thread each while they wait.
    routes.onBlocking(
        RequestCode.REDRIVE,
        MoreExecutors.newSequentialExecutor(disk),
        (request, peer) ->
            Command.success()
                .withHeader(redrive.redrive(request.header(RedriveAdmin.Order.class))));
  }
}
