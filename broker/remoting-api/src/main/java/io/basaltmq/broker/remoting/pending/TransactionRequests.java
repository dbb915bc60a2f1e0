package io.basaltmq.broker.remoting.pending;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.MoreExecutors;
import io.basaltmq.broker.core.admin.TransactionAdmin;
import io.basaltmq.broker.core.pending.Listings;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.transaction.Order;
import io.basaltmq.transaction.TransactionPage;
import io.basaltmq.transaction.Transactions;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Lets an operator list, settle, check and resume transactions. */
public final class TransactionRequests {
  private record Resume(String msgId) {}

  private final Transactions transactions;
  private final MessageStore store;
  private final InstantSource clock;

  public TransactionRequests(Transactions transactions, MessageStore store, InstantSource clock) {
    this.transactions = transactions;
    this.store = store;
    this.clock = clock;
  }

  public void addTo(Routes routes, Executor disk) {
    Executor inPlace = MoreExecutors.directExecutor();
    Map.of(
            RequestCode.COMMIT_TRANSACTION, Order.Kind.COMMIT,
            RequestCode.ROLL_BACK_TRANSACTION, Order.Kind.ROLL_BACK,
            RequestCode.CHECK_TRANSACTION_NOW, Order.Kind.CHECK)
        .forEach(
            (code, kind) ->
                routes.onDeferred(
                    code,
                    inPlace,
                    (request, peer) ->
                        submit(kind, request.header(TransactionAdmin.OfTransaction.class).id())));
    routes.onDeferred(
        RequestCode.RESUME_TRANSACTION,
        inPlace,
        (request, peer) -> resume(request.header(Resume.class).msgId));
    routes.onBlockingAfter(
        RequestCode.LIST_TRANSACTIONS,
        store::catchUpViews,
        disk,
        (request, peer) -> list(request.header(TransactionAdmin.Query.class)));
  }

  private CompletableFuture<Command> resume(String messageId) {
    return submit(
        Order.Kind.RESUME,
        Host.logOffsetIn(messageId)
            .orElseThrow(() -> Refusal.invalid("\"%s\" is not an offset message id", messageId)));
  }

  /** Nobody will give an operator's order again, so it is synced before the reply. */
  private CompletableFuture<Command> submit(Order.Kind kind, long id) {
    var order = new Order(kind, id, null);
    return transactions
        .submit(order)
        .handle((result, failure) -> OrderReplies.to(order, result, failure))
        .thenCompose(reply -> store.ring().sync().thenApply(synced -> reply));
  }

  private Command list(TransactionAdmin.Query query) throws IOException {
    TransactionPage page =
        transactions.list(
            Math.max(0, requireNonNullElse(query.page(), 0L)),
            open ->
                (query.topic() == null || open.topic().equals(query.topic()))
                    && (query.group() == null || open.group().equals(query.group())),
            Listings.pageSize(query.limit()));
    List<TransactionAdmin.Entry> entries;
    try (LogReader log = store.log().reader()) {
      entries =
          page.transactions().stream()
              .map(open -> Listings.entry(open, log.probe(open.location()), clock.millis()))
              .toList();
    }
    Long nextPage = page.nextId().isPresent() ? page.nextId().getAsLong() : null;
    return Command.success()
        .withJsonBody(new TransactionAdmin.Listing(entries, nextPage, transactions.openByTopic()));
  }
}
