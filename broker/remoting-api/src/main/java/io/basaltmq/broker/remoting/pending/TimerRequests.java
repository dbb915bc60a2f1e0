package io.basaltmq.broker.remoting.pending;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.MoreExecutors;
import io.basaltmq.broker.core.admin.TimerAdmin;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.pending.Listings;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.write.InDoubtException;
import io.basaltmq.timer.RecallHandle;
import io.basaltmq.timer.TimerKey;
import io.basaltmq.timer.TimerPage;
import io.basaltmq.timer.Timers;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Recalls, lists, shows and cancels timers. */
public final class TimerRequests {
  private record Recall(String topic, String recallHandle) {}

  private record Recalled(String msgId) {}

  private final Timers timers;
  private final MessageStore store;
  private final Topics topics;
  private final String brokerName;
  private final Supplier<Boolean> recallAllowed;

  public TimerRequests(
      Timers timers,
      MessageStore store,
      Topics topics,
      String brokerName,
      Supplier<Boolean> recallAllowed) {
    this.timers = timers;
    this.store = store;
    this.topics = topics;
    this.brokerName = brokerName;
    this.recallAllowed = recallAllowed;
  }

  public void addTo(Routes routes, Executor disk) {
    Executor inPlace = MoreExecutors.directExecutor();
    routes.onDeferred(
        RequestCode.RECALL, inPlace, (request, peer) -> recall(request.header(Recall.class)));
    routes.onDeferred(RequestCode.CANCEL_TIMER, inPlace, (request, peer) -> cancel(keyIn(request)));
    routes.onBlockingAfter(
        RequestCode.LIST_TIMERS,
        store::catchUpViews,
        disk,
        (request, peer) -> list(request.header(TimerAdmin.Query.class)));
    routes.onBlockingAfter(
        RequestCode.SHOW_TIMER, store::catchUpViews, disk, (request, peer) -> show(keyIn(request)));
  }

  private CompletableFuture<Command> recall(Recall header) {
    if (!recallAllowed.get()) {
      throw new Refusal(Cause.FORBIDDEN, "recall failed: recallMessageEnable is false");
    }
    String topic = topics.require(header.topic).name();
    RecallHandle handle =
        RecallHandle.decode(header.recallHandle)
            .orElseThrow(() -> notRecalled("the recall handle is invalid"));
    if (!handle.topic().equals(topic)) {
      throw notRecalled("the handle is of another topic");
    }
    if (!handle.brokerName().equals(brokerName)) {
      throw notRecalled("the handle is of another broker");
    }
    return answer(
        timers.recall(handle), Command.success().withHeader(new Recalled(handle.uniqueKey())));
  }

  private CompletableFuture<Command> cancel(TimerKey key) {
    return answer(timers.cancel(key), Command.success());
  }

  private static CompletableFuture<Command> answer(
      CompletableFuture<Integer> taken, Command success) {
    return taken.handle(
        (count, failure) -> {
          if (failure != null) {
            throw new Refusal(Cause.UNAVAILABLE, "%s", describe(failure));
          }
          if (count == 0) {
            throw notRecalled("the message is already delivered or unknown");
          }
          return success;
        });
  }

  static String describe(Throwable failure) {
    Throwable cause = Throwables.getRootCause(failure);
    return (cause instanceof InDoubtException
            ? "the timer is recalled, but not safely: "
            : "recall failed, and the timer stays: ")
        + cause.getMessage();
  }

  private static Refusal notRecalled(String cause) {
    return new Refusal(Cause.NOT_PENDING, "recall failed: %s", cause);
  }

  private Command list(TimerAdmin.Query query) throws IOException {

    TimerKey from =
        query.page() != null
            ? Listings.timerKey(query.page())
            : TimerKey.firstAt(Math.max(0, requireNonNullElse(query.fromMillis(), 0L)));
    var to = new TimerKey(requireNonNullElse(query.toMillis(), Long.MAX_VALUE), Long.MAX_VALUE);
    TimerPage page =
        timers.list(
            from,
            to,
            topic -> query.topic() == null || topic.equals(query.topic()),
            Listings.pageSize(query.limit()));
    List<TimerAdmin.Entry> entries;
    try (LogReader log = store.log().reader()) {
      entries =
          page.timers().stream()
              .map(timer -> Listings.entry(timer, log.probe(timer.location())))
              .toList();
    }
    String nextPage = page.next().map(TimerKey::toString).orElse(null);
    return Command.success()
        .withJsonBody(
            new TimerAdmin.Listing(entries, nextPage, timers.pendingByTopic(), timers.dropped()));
  }

  private Command show(TimerKey key) throws IOException {
    try (LogReader log = store.log().reader()) {
      return timers
          .find(key)
          .map(timer -> log.read(timer.location()))
          .map(record -> Command.success().withBody(record.toBytes()))
          .orElseThrow(
              () -> new Refusal(Cause.NOT_FOUND, "timer %s is already delivered or unknown", key));
    }
  }

  private static TimerKey keyIn(Command request) {
    return Listings.timerKey(request.header(TimerAdmin.OfTimer.class).id());
  }
}
