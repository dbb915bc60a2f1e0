package io.basaltmq.broker.remoting.send;

import com.google.common.util.concurrent.MoreExecutors;
import io.basaltmq.broker.core.send.Retries;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import org.jspecify.annotations.Nullable;

/** Serves the request by which a consumer gives a message back. */
public final class SendBackRequests {
  private record SendBack(
      long offset,
      String group,
      int delayLevel,
      boolean unitMode,
      @Nullable Integer maxReconsumeTimes) {
    Retries.Order order() {
      return new Retries.Order(group, offset, delayLevel, unitMode, maxReconsumeTimes);
    }
  }

  private SendBackRequests() {}

  public static void addTo(Routes routes, Retries retries) {
    routes.onDeferred(
        RequestCode.SEND_BACK,
        MoreExecutors.directExecutor(),
        (request, peer) ->
            retries
                .sendBack(request.header(SendBack.class).order())
                .thenApply(stored -> Command.success()));
  }
}
