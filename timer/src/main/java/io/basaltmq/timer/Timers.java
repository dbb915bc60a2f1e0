package io.basaltmq.timer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import io.basaltmq.common.lifecycle.Service;
import io.basaltmq.common.lifecycle.Signal;
import io.basaltmq.common.lifecycle.Worker;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.pending.Destinations;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The broker's timers. Every method is for any thread. */
public final class Timers {
  /** Bounds one call, for a topic whose timers are few among many. */
  private static final int ROWS_PER_PAGE_MAX = 200_000;

  private final TimerView view;
  private final MessageStore store;
  private final InstantSource clock;
  private final TimerOwner owner;
  private final Service service;

  /** Create it before the store starts, since retention must not run without it. */
  public Timers(
      TimerView view,
      MessageStore store,
      Destinations destinations,
      InstantSource clock,
      Ticker ticker) {
    var signal = new Signal();
    this.view = view;
    this.store = store;
    this.clock = clock;
    this.owner = new TimerOwner(view, store, destinations, clock, ticker, signal);
    this.service = new Service("timer", owner, signal);
    store.retention().carryWith(owner::carryFromBelow);
  }

  /** Load it before anything is appended, and shut it down before the store. */
  public Service service() {
    return service;
  }

  /** The owner, for a caller that steps it instead of starting the service. */
  public Worker worker() {
    return owner;
  }

  public Delays newDelays(Supplier<DelayRules> rules) {
    return new Delays(rules, clock, owner::earliestDueAt, owner.queue());
  }

  /** Gives how many timers will now never be delivered. That is on the disk by then. */
  public CompletableFuture<Integer> recall(RecallHandle handle) {
    return durably(owner.recall((agenda, handles) -> handles.find(handle)));
  }

  /** Like {@link #recall}, for one timer of any kind. */
  public CompletableFuture<Integer> cancel(TimerKey key) {
    return durably(owner.recall((agenda, handles) -> agenda.find(key).stream().toList()));
  }

  private CompletableFuture<Integer> durably(CompletableFuture<Integer> taken) {
    return taken.thenCompose(
        count -> count == 0 ? taken : store.ring().sync().thenApply(synced -> count));
  }

  /** How many timers are in memory: those that are soon due, or too new for the view. */
  public int heldInMemory() {
    return owner.held();
  }

  /** How many timers have been dropped since the start, because their topic was deleted. */
  public long dropped() {
    return owner.dropped();
  }

  /**
   * This and the methods below show the view: {@link MessageStore#catchUpViews} makes it current.
   */
  public SortedMap<String, Long> pendingByTopic() {
    return view.counts().byTopic();
  }

  public Optional<Timer> find(TimerKey key) throws IOException {
    return view.get(key).filter(this::isOfCurrentTopic);
  }

  /** The pending timers from one key up to, and without, another. */
  public TimerPage list(TimerKey from, TimerKey to, Predicate<String> topics, int countMax)
      throws IOException {
    List<Timer> timers = new ArrayList<>();
    var next = new AtomicReference<Optional<TimerKey>>(Optional.empty());
    int[] rows = {0};
    view.scan(
        from,
        to,
        timer -> {
          boolean wanted = topics.test(timer.topic()) && isOfCurrentTopic(timer);
          if ((wanted && timers.size() == countMax) || rows[0]++ == ROWS_PER_PAGE_MAX) {
            next.set(Optional.of(timer.key()));
            return false;
          }
          return !wanted || timers.add(timer);
        });
    return new TimerPage(timers, requireNonNull(next.get()));
  }

  private boolean isOfCurrentTopic(Timer timer) {
    return !view.counts().isOrphan(timer.topic(), timer.key().id());
  }
}
