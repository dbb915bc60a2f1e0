package io.basaltmq.broker.remoting.pending;

import com.google.common.util.concurrent.MoreExecutors;
import io.basaltmq.broker.core.admin.TransactionAdmin;
import io.basaltmq.broker.core.pending.TransactionListing;
import io.basaltmq.broker.core.pending.Verdicts;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.transaction.Order;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/** Serves the requests by which an operator lists, settles, checks and resumes transactions. */
public final class TransactionRequests {
  private record Resume(String msgId) {}

  private final Verdicts verdicts;
  private final TransactionListing listing;

  public TransactionRequests(Verdicts verdicts, TransactionListing listing) {
    this.verdicts = verdicts;
    this.listing = listing;
  }

  public void addTo(Routes routes, Supplier<CompletionStage<?>> catchUp, Executor disk) {
    route(routes, RequestCode.COMMIT_TRANSACTION, order(Order.Kind.COMMIT));
    route(routes, RequestCode.ROLL_BACK_TRANSACTION, order(Order.Kind.ROLL_BACK));
    route(routes, RequestCode.CHECK_TRANSACTION_NOW, order(Order.Kind.CHECK));
    route(
        routes,
        RequestCode.RESUME_TRANSACTION,
        request -> verdicts.resume(request.header(Resume.class).msgId));
    routes.onBlockingAfter(
        RequestCode.LIST_TRANSACTIONS,
        catchUp,
        disk,
        (request, peer) ->
            Command.success()
                .withJsonBody(listing.list(request.header(TransactionAdmin.Query.class))));
  }

  private Function<Command, CompletionStage<?>> order(Order.Kind kind) {
    return request ->
        verdicts.ofOperator(kind, request.header(TransactionAdmin.OfTransaction.class).id());
  }

  private static void route(Routes routes, int code, Function<Command, CompletionStage<?>> order) {
    routes.onDeferred(
        code,
        MoreExecutors.directExecutor(),
        (request, peer) -> order.apply(request).thenApply(done -> Command.success()));
  }
}
