package io.basaltmq.store.rocksdb.queue;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.basaltmq.store.rocksdb.db.Changes;
import io.basaltmq.store.rocksdb.db.Database;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One pass over all queues, in bounded slices, that drops the entries below a floor. */
final class Sweep {
  private static final int STEPS_PER_SLICE = 4096;

  private final Database rows;
  private final Map<String, TopicHead> topics;
  private final long floor;
  private final PeekingIterator<String> names;
  private int steps;

  Sweep(Database rows, Map<String, TopicHead> topics, long floor) {
    this.rows = rows;
    this.topics = topics;
    this.floor = floor;
    this.names = Iterators.peekingIterator(topics.keySet().iterator());
  }

  long floor() {
    return floor;
  }

  /** Says whether the pass is over. Nothing may be applied but uncommitted. */
  boolean runSlice() throws IOException {
    Changes changes = rows.newChanges();
    for (steps = 0; steps < STEPS_PER_SLICE && names.hasNext(); ) {
      String name = requireNonNull(names.peek());
      TopicHead topic = topics.get(name);
      if (topic == null || sweep(name, topic, changes)) {
        names.next();
      }
    }
    if (changes.count() > 0) {
      rows.write(changes);
    }
    return !names.hasNext();
  }

  /** Says whether the topic is done. If not, the slice is used up. */
  private boolean sweep(String name, TopicHead topic, Changes changes) throws IOException {
    List<QueueHead> behind =
        topic.queues().stream().filter(queue -> queue.firstLogOffset < floor).toList();
    for (int i = 0; i < behind.size() && steps < STEPS_PER_SLICE; i++) {
      sweep(topic, behind.get(i), changes);
    }
    if (!behind.isEmpty()) {
      changes.put(TopicHead.ROWS, name, topic);
    }
    return behind.stream().allMatch(queue -> queue.firstLogOffset >= floor);
  }

  private void sweep(TopicHead topic, QueueHead queue, Changes changes) throws IOException {
    int stepsBefore = steps;
    rows.scan(
        Run.ROWS,
        RunKey.holding(topic.id, queue.id, queue.first),
        RunKey.afterQueue(topic.id, queue.id),
        (key, entries) -> {
          steps++;
          var run = new Run(key, entries);
          long offset = Math.max(queue.first, run.start());
          while (offset < run.end() && run.logOffsetAt(offset) < floor) {
            offset++;
          }
          queue.first = offset;
          if (offset < run.end()) {
            queue.firstLogOffset = run.logOffsetAt(offset);
            return false;
          }
          changes.delete(Run.ROWS, key);
          return steps < STEPS_PER_SLICE;
        });
    verify(steps > stepsBefore, "the queue index has lost the runs of a queue");
    if (queue.first == queue.next) {
      queue.firstLogOffset = QueueHead.NO_RECORD;
    }
  }
}
