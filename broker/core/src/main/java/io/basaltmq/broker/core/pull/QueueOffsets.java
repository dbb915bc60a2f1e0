package io.basaltmq.broker.core.pull;

import com.google.common.math.LongMath;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Progress;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** The offsets of queues and of their consumers. For any thread. */
public final class QueueOffsets {
  private final Topics topics;
  private final Groups groups;
  private final ConsumerOffsets offsets;
  private final OffsetLookup lookup;
  private final Predicate<LiveQueue> isYoung;
  private final Executor pool;

  public QueueOffsets(
      Topics topics,
      Groups groups,
      ConsumerOffsets offsets,
      OffsetLookup lookup,
      Predicate<LiveQueue> isYoung,
      Executor pool) {
    this.topics = topics;
    this.groups = groups;
    this.offsets = offsets;
    this.lookup = lookup;
    this.isYoung = isYoung;
    this.pool = pool;
  }

  /**
   * Tells the queues that a new group reads from their first message. Applications lean on this: a
   * consumer that starts just after its producer misses nothing. The test may read the index.
   *
   * @param recentLogBytes how much of the log's end counts as still being in memory
   */
  public static Predicate<LiveQueue> youngQueues(CommitLog log, LongSupplier recentLogBytes) {
    return queue -> {
      long first = OffsetLookup.logOffsetOf(queue, 0);
      return first >= 0 && log.end() - first <= recentLogBytes.getAsLong();
    };
  }

  public long min(String topic, int queueId) {
    return find(topic, queueId).map(LiveQueue::minOffset).orElse(0L);
  }

  public long max(String topic, int queueId) {
    return find(topic, queueId).map(LiveQueue::maxOffset).orElse(0L);
  }

  /** The first message at or after the time. It blocks. */
  public long firstFrom(String topic, int queueId, long millis) {
    return find(topic, queueId).map(queue -> lookup.firstStoredFrom(queue, millis)).orElse(0L);
  }

  /** The last message at or before the time. It blocks. */
  public long lastUpTo(String topic, int queueId, long millis) {
    long firstLater = firstFrom(topic, queueId, LongMath.saturatedAdd(millis, 1));
    return Math.max(firstLater - 1, min(topic, queueId));
  }

  /** When the oldest message was stored, or -1 if there is none. It blocks. */
  public long earliestMillis(String topic, int queueId) {
    return find(topic, queueId)
        .map(queue -> lookup.storedAt(queue, queue.minOffset()).orElse(-1))
        .orElse(-1L);
  }

  /**
   * Where the group goes on. A refusal, thrown or in the result, leaves the choice to the client,
   * which then asks for the queue's end and skips whatever has arrived in between. So with {@code
   * mayBegin} it gets that choice only where there are old messages to skip.
   */
  public CompletableFuture<Long> start(
      String group, String topicName, int queueId, boolean mayBegin) {
    checkQueueId(queueId);
    Topics.checkIsLegal(topicName);
    Topic topic = topics.find(topicName);
    Progress progress = topic == null ? null : offsets.find(topic, group);
    OptionalLong committed = progress == null ? OptionalLong.empty() : progress.committed(queueId);
    if (committed.isPresent()) {
      return CompletableFuture.completedFuture(committed.getAsLong());
    }
    if (topic == null || !mayBegin || queueId >= topic.queueCount()) {
      throw noOffset(group, topicName, queueId);
    }
    LiveQueue queue = topic.queue(queueId);
    // Emptiness first: a message that arrives after that test makes the queue a young one.
    if (queue.minOffset() >= queue.maxOffset() || topic.isForRetries()) {
      return CompletableFuture.completedFuture(queue.minOffset());
    }
    return CompletableFuture.supplyAsync(
        () -> {
          if (!isYoung.test(queue)) {
            throw noOffset(group, topicName, queueId);
          }
          return queue.minOffset();
        },
        pool);
  }

  public void commit(String group, String topicName, int queueId, long offset) {
    Topic topic = topics.require(topicName);
    int id = topic.queue(queueId).id();
    groups.require(group);
    offsets.of(topic, group).commit(id, offset);
  }

  /** Empty for a queue that has never been used, which clients take as one that begins at 0. */
  private Optional<LiveQueue> find(String topicName, int queueId) {
    checkQueueId(queueId);
    Topic topic = topics.find(topicName);
    if (topic == null) {
      Topics.checkIsLegal(topicName);
      return Optional.empty();
    }
    return Optional.ofNullable(topic.queues().find(queueId));
  }

  private static Refusal noOffset(String group, String topic, int queueId) {
    return new Refusal(
        Cause.NOT_FOUND, "group %s has no offset in queue %d of %s", group, queueId, topic);
  }

  private static void checkQueueId(int queueId) {
    if (queueId < 0) {
      throw Refusal.invalid("queueId %d is negative", queueId);
    }
  }
}
