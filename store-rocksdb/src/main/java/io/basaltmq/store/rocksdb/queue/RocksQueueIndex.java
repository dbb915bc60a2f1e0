package io.basaltmq.store.rocksdb.queue;

import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.file.queue.QueueIndex;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.rocksdb.db.Changes;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import io.basaltmq.store.rocksdb.db.ViewDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queue index, in RocksDB. */
public final class RocksQueueIndex implements QueueIndex, AutoCloseable {
  /** A reader that is behind comes back for the rest of a run, which saves it a seek. */
  private static final int RECENT_RUNS = 1 << 10;

  /** What the first entry of a queue in a commit counts as: its buffer, its key and its head. */
  private static final int QUEUE_OVERHEAD_BYTES = 32;

  private final ViewDatabase database;
  private final Map<String, TopicHead> topics = new ConcurrentHashMap<>();
  private final AtomicReferenceArray<@Nullable Run> recentRuns =
      new AtomicReferenceArray<>(RECENT_RUNS);
  private final Map<String, TopicHead> changedTopics = new HashMap<>();
  private Changes changes;
  private long uncommittedBytes;
  private @Nullable Sweep sweep;

  private RocksQueueIndex(ViewDatabase database) {
    this.database = database;
    this.changes = database.rows().newChanges();
  }

  public static RocksQueueIndex open(RocksRuntime runtime, Path directory) throws IOException {
    try (var opened = new CloseStack()) {
      var index =
          new RocksQueueIndex(
              opened.push(
                  ViewDatabase.ofIndex(runtime, directory, List.of(TopicHead.ROWS, Run.ROWS))));
      index.database.rows().forEach(TopicHead.ROWS, index.topics::put);
      opened.release();
      return index;
    }
  }

  @Override
  public String name() {
    return "the queue index";
  }

  @Override
  public long checkpoint() {
    return database.checkpoint();
  }

  @Override
  public void apply(MessageRecord record, @Nullable Marker marker) {
    addEntry(record);
    if (marker == null) {
      return;
    }
    if (marker.resetsTopic()) {
      drop(marker.subject());
    } else if (marker.kind() == Marker.Kind.QUEUES_CARRIED) {
      TopicHead topic = changing(marker.subject(), record);
      marker
          .carriedOffsets()
          .forEach((id, next) -> topic.findOrBegin(id, next).lastLogOffset = record.logOffset());
    }
  }

  private void addEntry(MessageRecord record) {
    TopicHead topic = changing(record.topic(), record);
    QueueHead queue = topic.findOrBegin(record.queueId(), record.queueOffset());
    if (record.queueOffset() != queue.next) {
      throw new IllegalStateException(
          "queue %d of %s expected offset %d at log offset %d, and found %d"
              .formatted(
                  queue.id, record.topic(), queue.next, record.logOffset(), record.queueOffset()));
    }
    if (queue.unpacked == null) {
      queue.unpacked = new ByteSink(Run.ENTRY_BYTES);
      uncommittedBytes += QUEUE_OVERHEAD_BYTES;
    }
    Run.writeEntry(record, queue.unpacked);
    uncommittedBytes += Run.ENTRY_BYTES;
    queue.next++;
    queue.firstLogOffset = Math.min(queue.firstLogOffset, record.logOffset());
    queue.lastLogOffset = record.logOffset();
    if (queue.unpacked.size() == Run.ENTRIES_MAX * Run.ENTRY_BYTES) {
      pack(topic, queue);
    }
  }

  private TopicHead changing(String name, MessageRecord record) {
    TopicHead topic = changedTopics.get(name);
    if (topic == null) {
      // A carry can begin two topics, its own and its subject, so the id leaves room for both.
      long id = record.logOffset() + (name.equals(record.topic()) ? 0 : 1);
      topic = topics.computeIfAbsent(name, unused -> new TopicHead(id));
      changedTopics.put(name, topic);
    }
    return topic;
  }

  private void pack(TopicHead topic, QueueHead queue) {
    if (queue.unpacked != null && queue.unpacked.size() > 0) {
      changes.put(Run.ROWS, new RunKey(topic.id, queue.id, queue.next), queue.unpacked.toArray());
      queue.unpacked.truncate(0);
    }
  }

  private void drop(String name) {
    TopicHead topic = topics.remove(name);
    if (topic != null) {
      changedTopics.remove(name);
      changes.delete(TopicHead.ROWS, name);
      changes.deleteRange(Run.ROWS, new RunKey(topic.id, 0, 0), new RunKey(topic.id + 1, 0, 0));
    }
  }

  @Override
  public long uncommittedBytes() {
    return uncommittedBytes;
  }

  @Override
  public void commit(long checkpoint) throws IOException {
    changedTopics.forEach(
        (name, topic) -> {
          for (QueueHead queue : topic.queues()) {
            pack(topic, queue);
            queue.unpacked = null;
          }
          changes.put(TopicHead.ROWS, name, topic);
        });
    database.commit(changes, checkpoint);
    changedTopics.clear();
    changes = database.rows().newChanges();
    uncommittedBytes = 0;
  }

  @Override
  public boolean expireBelow(long floor) throws IOException {
    if (sweep == null || sweep.floor() != floor) {
      sweep = new Sweep(database.rows(), topics, floor);
    }
    return sweep.runSlice();
  }

  @Override
  public void flush() throws IOException {
    database.rows().flush();
  }

  @Override
  public void realign(long logStart, long logEnd) throws IOException {
    database.startOver(logStart);
    topics.clear();
    changes = database.rows().newChanges();
  }

  @Override
  public Stream<Position> positions() {
    return topics.entrySet().stream()
        .flatMap(
            topic ->
                topic.getValue().queues().stream()
                    .map(
                        queue ->
                            new Position(
                                topic.getKey(), queue.id, queue.next, queue.lastLogOffset)));
  }

  @Override
  public long firstOffset(String topicName, int queueId) {
    TopicHead topic = topics.get(topicName);
    QueueHead queue = topic == null ? null : topic.find(queueId);
    return queue == null ? 0 : queue.first;
  }

  @Override
  public void read(String topicName, int queueId, long from, int countMax, QueueEntries out)
      throws IOException {
    TopicHead topic = topics.get(topicName);
    QueueHead queue = topic == null ? null : topic.find(queueId);
    if (topic == null || queue == null || from < queue.first) {
      return;
    }
    int slot = (Long.hashCode(topic.id) * 31 + queueId) & (RECENT_RUNS - 1);
    Run recent = recentRuns.get(slot);
    if (recent != null && recent.holds(topic.id, queueId, from)) {
      recent.copy(from, countMax, out);
    }
    if (out.count() < countMax) {
      database
          .rows()
          .scan(
              Run.ROWS,
              RunKey.holding(topic.id, queueId, from + out.count()),
              RunKey.afterQueue(topic.id, queueId),
              (key, entries) -> {
                var run = new Run(key, entries);
                if (!run.holds(topic.id, queueId, from + out.count())) {
                  return false;
                }
                recentRuns.set(slot, run);
                run.copy(from + out.count(), countMax, out);
                return out.count() < countMax;
              });
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
