package io.basaltmq.broker.remoting.pending;

import com.google.common.util.concurrent.MoreExecutors;
import io.basaltmq.broker.core.admin.TimerAdmin;
import io.basaltmq.broker.core.pending.Recalls;
import io.basaltmq.broker.core.pending.TimerListing;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Serves the requests that recall, list, show and cancel timers. */
public final class TimerRequests {
  private record Recall(String topic, String recallHandle) {}

  private record Recalled(String msgId) {}

  private final Recalls recalls;
  private final TimerListing listing;

  public TimerRequests(Recalls recalls, TimerListing listing) {
    this.recalls = recalls;
    this.listing = listing;
  }

  public void addTo(Routes routes, Supplier<CompletionStage<?>> catchUp, Executor disk) {
    Executor inPlace = MoreExecutors.directExecutor();
    routes.onDeferred(
        RequestCode.RECALL, inPlace, (request, peer) -> recall(request.header(Recall.class)));
    routes.onDeferred(
        RequestCode.CANCEL_TIMER,
        inPlace,
        (request, peer) -> recalls.cancel(idIn(request)).thenApply(done -> Command.success()));
    routes.onBlockingAfter(
        RequestCode.LIST_TIMERS,
        catchUp,
        disk,
        (request, peer) ->
            Command.success().withJsonBody(listing.list(request.header(TimerAdmin.Query.class))));
    routes.onBlockingAfter(
        RequestCode.SHOW_TIMER,
        catchUp,
        disk,
        (request, peer) ->
            Command.success().withBody(listing.read(idIn(request), MessageRecord::toBytes)));
  }

  private CompletableFuture<Command> recall(Recall header) {
    return recalls
        .recall(header.topic, header.recallHandle)
        .thenApply(uniqueKey -> Command.success().withHeader(new Recalled(uniqueKey)));
  }

  private static String idIn(Command request) {
    return request.header(TimerAdmin.OfTimer.class).id();
  }
}
