package io.basaltmq.broker.remoting.pop;

import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.pop.Pop;
import io.basaltmq.broker.core.pop.PopQueue;
import io.basaltmq.common.lifecycle.Signal;
import io.basaltmq.common.lifecycle.Worker;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.rocksdb.metadata.PopCursor;
import io.basaltmq.store.rocksdb.metadata.PopRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Every group that pops, and the worker that saves how far each has come. */
public final class Pops implements Worker {
  /**
   * What pops take from the broker.
   *
   * @param isYoung whether a queue's first message is so recent that a new group begins there
   * @param alarms runs short tasks, and drops them once it is shut down
   */
  public record Surroundings(
      Topics topics,
      ConsumerOffsets offsets,
      PopRows rows,
      Predicate<LiveQueue> isYoung,
      ScheduledExecutorService alarms,
      InstantSource clock) {}

  private static final long SAVE_PERIOD_MILLIS = 1000;

  /** About 25 MiB. */
  private static final long YOUNG_MAX = 200_000;

  private final Surroundings around;
  private final Signal saver;
  private final Map<Progress, PopSubscription> subscriptions = new ConcurrentHashMap<>();
  private final AtomicLong young = new AtomicLong();
  private final AtomicLong lastId = new AtomicLong();

  public Pops(Surroundings around, Signal saver) {
    this.around = around;
    this.saver = saver;
  }

  /**
   * Call it once, after the consumer offsets are loaded and before anything is appended. It begins
   * no offsets, since at a promotion their limit is in force.
   */
  public void load() {
    Map<Long, PopCursor> cursors = new LinkedHashMap<>();
    around.rows.forEachCursor(cursors::put);
    PopRows.Batch stale = around.rows.newBatch();
    cursors.forEach(
        (id, cursor) -> {
          lastId.set(id);
          Topic topic = around.topics.find(cursor.topic());
          if (topic == null
              || topic.bornAt() != cursor.topicBornAt()
              || around.offsets.find(topic, cursor.group()) == null
              || !of(topic, cursor.group()).restore(id, cursor)) {
            stale.removeCursor(id);
            stale.removeDeliveries(id);
          }
        });
    stale.write();
  }

  PopSubscription of(Topic topic, String group) {
    Progress progress = around.offsets.of(topic, group);
    PopSubscription subscription = subscriptions.get(progress);
    return subscription != null
        ? subscription
        : subscriptions.computeIfAbsent(
            progress, unused -> new PopSubscription(topic, group, progress, this));
  }

  @Nullable PopSubscription find(Topic topic, String group) {
    Progress progress = around.offsets.find(topic, group);
    return progress == null ? null : subscriptions.get(progress);
  }

  /** Where the group would go on in this queue. Asking does not make it a reader of the topic. */
  long position(Topic topic, String group, LiveQueue queue) {
    return around.offsets.find(topic, group) == null
        ? queue.minOffset()
        : of(topic, group).position(queue);
  }

  @Override
  public long runOnce() throws IOException {
    save(false);
    return subscriptions.isEmpty() ? UNTIL_SIGNALLED : SAVE_PERIOD_MILLIS;
  }

  /** Stores all that is in flight, so that its handles outlast a stop. */
  public void saveAll() throws IOException {
    save(true);
  }

  private void save(boolean all) throws IOException {
    boolean changed = false;
    try {
      for (PopSubscription subscription : List.copyOf(subscriptions.values())) {
        if (subscription.topic.equals(around.topics.find(subscription.topic.name()))
            && subscription.progress.equals(
                around.offsets.find(subscription.topic, subscription.group))) {
          changed |= subscription.save(all);
        } else {
          subscription.close();
          subscriptions.remove(subscription.progress);
        }
      }
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
    if (changed) {
      // At once, since a cursor counts only with the consumer offset that it was saved with.
      around.offsets.save();
    }
  }

  PopQueue newQueue(long id, PopCursor cursor, LiveQueue queue) {
    return new PopQueue(id, cursor, queue, around.rows, young);
  }

  long nextId() {
    return lastId.incrementAndGet();
  }

  /** Where a group has begun must soon be saved, or a crash would have it begin later. */
  void noteNewQueue() {
    saver.raise();
  }

  /** As in RocketMQ, one that begins at the end gets the last message. */
  long startOf(Topic topic, LiveQueue queue, Pop pop) {
    // First, or it would skip what arrives in a queue that was just found empty, and so not young.
    long last = queue.maxOffset() - 1;
    return pop.fromFirst() || topic.isForRetries() || around.isYoung.test(queue)
        ? queue.minOffset()
        : Math.max(queue.minOffset(), last);
  }

  boolean isMemoryFull() {
    return young.get() > YOUNG_MAX;
  }

  long now() {
    return around.clock.millis();
  }

  void after(long millis, Runnable task) {
    var unused = around.alarms.schedule(task, millis, TimeUnit.MILLISECONDS);
  }
}
