package io.basaltmq.broker.core.pop;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The long polls of one subscription, and when each is woken. For any thread. */
final class PopWaiters {
  private static final Logger logger = LoggerFactory.getLogger(PopWaiters.class);
  private static final long NEVER = Long.MAX_VALUE;

  /** A long poll. */
  interface Waiter {
    Pop pop();

    /** It has been taken off the list, and must look again on its own thread. */
    void wake();
  }

  private final PopSubscription subscription;
  private final PopLock lock;
  private final Pops pops;
  private final Runnable onArrival = this::stirSoon;
  private final AtomicBoolean arrived = new AtomicBoolean();
  private final AtomicBoolean stirQueued = new AtomicBoolean();
  private final AtomicLong alarmAt = new AtomicLong(NEVER);

  /** Those of one kind find the same, and the kinds take turns. Guarded by the lock's monitor. */
  private final Map<Integer, Set<Waiter>> byKind = new LinkedHashMap<>();

  PopWaiters(PopSubscription subscription, PopLock lock, Pops pops) {
    this.subscription = subscription;
    this.lock = lock;
    this.pops = pops;
  }

  private static int kind(int queueId, boolean ordered) {
    return 2 * Math.max(-1, queueId) + (ordered ? 1 : 0);
  }

  private static int kind(Waiter waiter) {
    return kind(waiter.pop().queueId(), waiter.pop().ordered());
  }

  /** Call {@link #stir} afterwards. */
  void add(Waiter waiter) {
    synchronized (lock) {
      subscription.checkIsOpen();
      byKind.computeIfAbsent(kind(waiter), unused -> new LinkedHashSet<>()).add(waiter);
    }
  }

  /** False if it has been woken already. */
  boolean remove(Waiter waiter) {
    synchronized (lock) {
      Set<Waiter> alike = byKind.get(kind(waiter));
      if (alike == null || !alike.remove(waiter)) {
        return false;
      }
      byKind.remove(kind(waiter));
      if (!alike.isEmpty()) {
        byKind.put(kind(waiter), alike);
      }
      return true;
    }
  }

  int count(int queueId) {
    synchronized (lock) {
      return byKind.getOrDefault(kind(queueId, false), Set.of()).size()
          + byKind.getOrDefault(kind(queueId, true), Set.of()).size();
    }
  }

  boolean hasOrdered() {
    synchronized (lock) {
      return !byKind.isEmpty() && byKind.keySet().stream().anyMatch(kind -> (kind & 1) != 0);
    }
  }

  void wakeAll() {
    synchronized (lock) {
      byKind.values().forEach(alike -> alike.forEach(Waiter::wake));
      byKind.clear();
    }
  }

  /**
   * Wakes the first waiter that would find something. It stirs again when it has looked, so a burst
   * wakes one after the other. It never blocks.
   */
  void stir() {
    synchronized (lock) {
      if (byKind.isEmpty()) {
        return;
      }
      if (lock.isFree()
          && firstOfEachKind().stream().allMatch(each -> subscription.isInMemory(each.pop()))) {
        wakeOne();
        return;
      }
    }
    if (!stirQueued.getAndSet(true)) {
      var unused =
          lock.later(
                  () -> {
                    stirQueued.set(false);
                    wakeOne();
                    return true;
                  })
              .exceptionally(
                  failure -> {
                    logger.warn("The pops of {} cannot be woken", subscription.group, failure);
                    return false;
                  });
    }
  }

  private List<Waiter> firstOfEachKind() {
    synchronized (lock) {
      return byKind.values().stream().map(alike -> alike.iterator().next()).toList();
    }
  }

  private void wakeOne() {
    long now = pops.now();
    long soonest = NEVER;
    for (Waiter waiter : firstOfEachKind()) {
      long readyAt = subscription.readyAtOrAwait(waiter.pop(), onArrival);
      if (readyAt <= now) {
        if (remove(waiter)) {
          waiter.wake();
        } else {
          stir();
        }
        return;
      }
      soonest = Math.min(soonest, readyAt);
    }
    if (soonest < alarmAt.getAndAccumulate(soonest, Math::min)) {
      long at = soonest;
      pops.after(at - now, () -> ring(at));
    }
  }

  private void ring(long at) {
    if (alarmAt.compareAndSet(at, NEVER)) {
      stir();
    }
  }

  /** On the writer's thread, which must not wait for the monitor. */
  private void stirSoon() {
    if (!arrived.getAndSet(true)) {
      pops.after(
          0,
          () -> {
            arrived.set(false);
            stir();
          });
    }
  }
}
