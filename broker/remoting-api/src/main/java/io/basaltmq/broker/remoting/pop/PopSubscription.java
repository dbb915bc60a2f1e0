package io.basaltmq.broker.remoting.pop;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.pop.Pop;
import io.basaltmq.broker.core.pop.PopBatch;
import io.basaltmq.broker.core.pop.PopQueue;
import io.basaltmq.broker.core.pop.ReceiptHandle;
import io.basaltmq.broker.remoting.pull.ReadAhead;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.file.log.DamagedLogException;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.rocksdb.metadata.Delivery;
import io.basaltmq.store.rocksdb.metadata.PopCursor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One group in one incarnation of a topic: its queues, and the long polls that wait for them. For
 * any thread.
 */
public final class PopSubscription {
  /** A long poll. */
  interface Waiter {
    Pop pop();

    /** It has been taken off the list, and must look again on its own thread. */
    void wake();
  }

  private static final long NEVER = Long.MAX_VALUE;

  final Topic topic;
  final Progress progress;
  final String group;
  private final Pops pops;
  private final NavigableMap<Integer, PopQueue> queues = new TreeMap<>();
  private final Set<Waiter> waiters = new LinkedHashSet<>();
  private final Runnable onArrival = this::stirSoon;
  private final AtomicBoolean stirring = new AtomicBoolean();
  private final AtomicBoolean used = new AtomicBoolean();
  private long alarmAt = NEVER;
  private int turn;
  private boolean closed;

  PopSubscription(Topic topic, String group, Progress progress, Pops pops) {
    this.topic = topic;
    this.group = group;
    this.progress = progress;
    this.pops = pops;
  }

  /**
   * Takes over a stored queue, unless the group has been moved since, or the log has lost its tail.
   */
  synchronized boolean restore(long id, PopCursor cursor) {
    LiveQueue live = topic.queues().queue(cursor.queueId());
    long committed = progress.committed(live.id()).orElse(-1);
    if (queues.containsKey(live.id())
        || cursor.next() > live.maxOffset()
        || (committed != cursor.committed() && committed != cursor.committedBefore())) {
      return false;
    }
    progress.commit(live.id(), cursor.committed());
    PopQueue queue = pops.newQueue(id, cursor, live);
    queue.load();
    queues.put(live.id(), queue);
    report(queue);
    return true;
  }

  /**
   * Fills the picks. A damaged record holds up its own queue, and is thrown if no other has
   * anything.
   */
  synchronized void take(Pop pop, PopBatch picks) {
    checkIsOpen();
    DamagedLogException damage = null;
    turn = nextTurn();
    int count = queueCount(pop);
    for (PopQueue queue : withdrawn(pop, count)) {
      try {
        if (picks.room(pop) > 0) {
          queue.takeReturns(pop, picks);
        }
      } catch (DamagedLogException e) {
        damage = e;
      }
    }
    for (int i = 0; i < count; i++) {
      PopQueue queue = queueOf(pop, queueId(pop, (turn % count + i) % count));
      try {
        if (picks.room(pop) > 0) {
          queue.take(pop, picks);
        } else {
          picks.rest += pop.ordered() ? 0 : queue.backlog();
        }
      } catch (DamagedLogException e) {
        damage = e;
      }
      queue.spillIfFull(pops.isMemoryFull());
    }
    if (damage != null && picks.picks.isEmpty() && picks.spent.isEmpty()) {
      throw damage;
    }
  }

  /**
   * Null if the new messages that the next such pop would take are in memory, else when they are.
   */
  synchronized @Nullable CompletableFuture<?> prepare(Pop pop, ReadAhead readAhead) {
    checkIsOpen();
    List<CompletableFuture<?>> reads = new ArrayList<>();
    long found = 0;
    for (int i = 0, count = queueCount(pop); i < count && found < pop.countMax(); i++) {
      PopQueue queue = queueOf(pop, queueId(pop, (nextTurn() % count + i) % count));
      if (queue.backlog() > 0 && !(pop.ordered() && queue.inFlightCount() > 0)) {
        found += pop.filter().matchesAll() ? queue.backlog() : 0;
        CompletableFuture<?> read =
            readAhead.prepare(
                new ReadAhead.Read(
                    queue.queue,
                    progress,
                    queue.next(),
                    pop.filter(),
                    pop.countMax(),
                    pop.bytesMax()));
        if (read != null) {
          reads.add(read);
        }
      }
    }
    return reads.isEmpty()
        ? null
        : CompletableFuture.allOf(reads.toArray(CompletableFuture<?>[]::new));
  }

  /**
   * The queues beyond a lowered {@code readQueueNums} that have messages in flight, apart from the
   * {@code count} that the pop reads anyway. Nobody may ask for them, so any pop takes their
   * returns.
   */
  private List<PopQueue> withdrawn(Pop pop, int count) {
    int from = Math.max(topic.config().readQueueNums(), pop.queueId() < 0 ? count : 0);
    return List.copyOf(queues.tailMap(from).keySet()).stream()
        .filter(id -> id != pop.queueId())
        .flatMap(id -> Stream.ofNullable(current(id)))
        .filter(queue -> queue.inFlightCount() > 0)
        .toList();
  }

  /** True only for the first caller since the broker started. */
  boolean noteUse() {
    return !used.get() && !used.getAndSet(true);
  }

  private int nextTurn() {
    return (turn + 1) & Integer.MAX_VALUE;
  }

  /** Whether such a pop would probably find something now. */
  synchronized boolean isReady(Pop pop) {
    checkIsOpen();
    return readyAt(pop) <= pops.now();
  }

  synchronized void endGivingUp(PopBatch.Spent spent, boolean isDeadLetter) {
    spent.queue().endGivingUp(spent.offset(), isDeadLetter);
    stir();
  }

  /** Where the group would go on in this queue, which changes nothing. */
  synchronized long position(LiveQueue live) {
    PopQueue queue = current(live.id());
    return Math.max(
        live.minOffset(), queue != null ? queue.next() : progress.committed(live.id()).orElse(0));
  }

  @CanIgnoreReturnValue
  synchronized boolean acknowledge(int queueId, long offset, ReceiptHandle handle) {
    PopQueue queue = current(queueId);
    boolean done = queue != null && queue.acknowledge(offset, handle);
    // Only an ordered pop waits for an acknowledgement.
    if (done
        && !waiters.isEmpty()
        && requireNonNull(queue).inFlightCount() < PopQueue.BATCH_MAX
        && hasOrderedWaiter()) {
      stir();
    }
    return done;
  }

  synchronized @Nullable Delivery hide(
      int queueId, long offset, ReceiptHandle handle, long millis, boolean uncounted) {
    PopQueue queue = current(queueId);
    Delivery hidden =
        queue == null ? null : queue.hide(offset, handle, pops.now(), millis, uncounted);
    stir();
    return hidden;
  }

  synchronized void add(Waiter waiter) {
    checkIsOpen();
    waiters.add(waiter);
    stir();
  }

  /** False if it has been woken already. */
  @CanIgnoreReturnValue
  synchronized boolean remove(Waiter waiter) {
    return waiters.remove(waiter);
  }

  synchronized long waiterCount(int queueId) {
    return waiters.stream().filter(waiter -> waiter.pop().queueId() == queueId).count();
  }

  /**
   * Wakes the first waiter that would find something. It stirs again when it has looked, so a burst
   * wakes one after the other.
   */
  synchronized void stir() {
    if (waiters.isEmpty()) {
      return;
    }
    long now = pops.now();
    long soonest = NEVER;
    Set<Integer> asked = new HashSet<>();
    for (Iterator<Waiter> each = waiters.iterator(); each.hasNext(); ) {
      Waiter waiter = each.next();
      Pop pop = waiter.pop();
      // Most waiters are alike.
      if (asked.add(2 * Math.max(-1, pop.queueId()) + (pop.ordered() ? 1 : 0))) {
        long readyAt = topic.queues().isRetired() ? 0 : readyAtOrAwait(pop);
        if (readyAt <= now) {
          each.remove();
          waiter.wake();
          return;
        }
        soonest = Math.min(soonest, readyAt);
      }
    }
    if (soonest < alarmAt) {
      setAlarm(soonest, now);
    }
  }

  private boolean hasOrderedWaiter() {
    return waiters.stream().anyMatch(waiter -> waiter.pop().ordered());
  }

  private long readyAt(Pop pop) {
    long soonest = NEVER;
    int count = queueCount(pop);
    for (PopQueue queue : withdrawn(pop, count)) {
      soonest = Math.min(soonest, queue.returnAt(pop.ordered()));
    }
    for (int i = 0; i < count; i++) {
      soonest = Math.min(soonest, readyAt(pop, topic.queues().queue(queueId(pop, i))));
    }
    return soonest;
  }

  private long readyAt(Pop pop, LiveQueue live) {
    if (pop.onlyAsks() && progress.committed(live.id()).isEmpty()) {
      // Only a pop says where the group begins.
      return live.maxOffset() > live.minOffset() ? 0 : NEVER;
    }
    return queueOf(pop, live.id()).readyAt(pop.ordered());
  }

  private void checkIsOpen() {
    if (closed) {
      throw new Refusal(
          Cause.FAILED, "the group %s or the topic %s has been deleted", group, topic.name());
    }
  }

  private long readyAtOrAwait(Pop pop) {
    for (int i = 0, count = queueCount(pop); i < count; i++) {
      // First, so that no message can arrive unseen in between.
      topic.queues().queue(queueId(pop, i)).awaitOnce(onArrival);
    }
    return readyAt(pop);
  }

  private void setAlarm(long at, long now) {
    alarmAt = at;
    pops.after(at - now, () -> ring(at));
  }

  private synchronized void ring(long at) {
    if (alarmAt == at) {
      alarmAt = NEVER;
      stir();
    }
  }

  /** On the writer's thread, which must not wait for this lock. */
  private void stirSoon() {
    if (!stirring.getAndSet(true)) {
      pops.after(
          0,
          () -> {
            stirring.set(false);
            stir();
          });
    }
  }

  private int queueCount(Pop pop) {
    return pop.queueId() < 0 ? topic.config().readQueueNums() : 1;
  }

  private static int queueId(Pop pop, int index) {
    return pop.queueId() < 0 ? index : pop.queueId();
  }

  private PopQueue queueOf(Pop pop, int id) {
    PopQueue queue = current(id);
    if (queue == null) {
      LiveQueue live = topic.queues().queue(id);
      progress.untoldReset(id).ifPresent(offset -> progress.noteResetTold(id, offset));
      long start =
          Math.min(
              progress.committed(id).orElseGet(() -> pops.startOf(topic, live, pop)),
              live.maxOffset());
      progress.commit(id, start);
      queue =
          pops.newQueue(
              pops.nextId(),
              new PopCursor(topic.name(), topic.bornAt(), group, id, start, start, start),
              live);
      queues.put(id, queue);
      pops.noteNewQueue();
    }
    return queue;
  }

  /**
   * Null if it has none, as when a reset or a pulling consumer has moved the group. What was in
   * flight is forgotten then.
   */
  private @Nullable PopQueue current(int id) {
    PopQueue queue = queues.get(id);
    if (queue != null
        && (progress.untoldReset(id).isPresent()
            || progress.committed(id).orElse(-1) != queue.committed())) {
      drop(queue);
      return null;
    }
    return queue;
  }

  /** Says whether anything was stored. */
  synchronized boolean save(boolean all) {
    boolean changed = false;
    for (int id : List.copyOf(queues.keySet())) {
      PopQueue queue = current(id);
      if (queue != null) {
        long before = queue.committed();
        changed |= queue.save(all);
        progress.advance(id, before, queue.committed());
        report(queue);
      }
    }
    // For a reset, or a queue that has been added.
    stir();
    return changed;
  }

  /** For a topic or a group that has been deleted. */
  synchronized void close() {
    closed = true;
    List.copyOf(queues.values()).forEach(this::drop);
    waiters.forEach(Waiter::wake);
    waiters.clear();
  }

  private void drop(PopQueue queue) {
    queue.drop();
    queues.remove(queue.queue.id());

    progress.notePops(queue.queue.id(), -1, 0);
  }

  private void report(PopQueue queue) {
    progress.notePops(
        queue.queue.id(), queue.next(), queue.next() - queue.committed() - queue.inFlightCount());
  }
}
