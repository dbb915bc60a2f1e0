package io.basaltmq.store.file.lookup;

import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.file.queue.Queues;
import io.basaltmq.store.file.queue.TopicQueues;
import io.basaltmq.store.file.view.Marker;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Relates log offsets, queue offsets and store times. */
public final class OffsetLookup {
  private final CommitLog log;
  private final Queues queues;

  public OffsetLookup(CommitLog log, Queues queues) {
    this.log = log;
    this.queues = queues;
  }

  /**
   * The whole record of the message at a log offset that a client named, if there is one. Never a
   * marker, which may hold a password.
   */
  public Optional<byte[]> messageAt(long logOffset) {
    return isMessageAt(logOffset) ? copyOf(logOffset) : Optional.empty();
  }

  /** Reads something of that record, which is not checked. */
  public <T> Optional<T> peekAt(long logOffset, Function<MessageRecord, T> read) {
    try (LogReader reader = log.reader()) {
      return isMessageAt(logOffset)
          ? Optional.ofNullable(reader.probe(logOffset)).map(read)
          : Optional.empty();
    }
  }

  private Optional<byte[]> copyOf(long logOffset) {
    try (LogReader reader = log.reader()) {
      return Optional.ofNullable(reader.read(logOffset)).map(MessageRecord::toBytes);
    }
  }

  private boolean isMessageAt(long logOffset) {
    try (LogReader reader = log.reader()) {
      MessageRecord probed = reader.probe(logOffset);
      // A body can hold a forged record, so only its queue can vouch for one.
      TopicQueues topic = probed == null ? null : queues.find(probed.topic());
      LiveQueue queue = probed == null || topic == null ? null : topic.find(probed.queueId());
      return probed != null
          && queue != null
          && !probed.topic().equals(Marker.TOPIC)
          && logOffsetOf(queue, probed.queueOffset()) == logOffset;
    }
  }

  /** When the message was stored, if the queue holds it. */
  public OptionalLong storedAt(LiveQueue queue, long offset) {
    try (LogReader reader = log.reader()) {
      MessageRecord record = reader.probe(logOffsetOf(queue, offset));
      return record == null ? OptionalLong.empty() : OptionalLong.of(record.storedAtMillis());
    }
  }

  /** Reads something of a message's record, which is not checked, if the queue holds it. */
  public <T> Optional<T> peek(LiveQueue queue, long offset, Function<MessageRecord, T> read) {
    try (LogReader reader = log.reader()) {
      return Optional.ofNullable(reader.probe(logOffsetOf(queue, offset))).map(read);
    }
  }

  /** The offset of the first message stored at or after the time, or the queue's end. */
  public long firstStoredFrom(LiveQueue queue, long millis) {
    long low = queue.minOffset();
    for (long high = queue.maxOffset(); low < high; ) {
      long middle = (low + high) >>> 1;
      // A message that expired during the search is older than any that is left.
      if (storedAt(queue, middle).orElse(Long.MIN_VALUE) < millis) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The log offset of the queue's message, or -1 if it does not hold it. */
  public static long logOffsetOf(LiveQueue queue, long offset) {
    var entries = new QueueEntries(1);
    if (offset >= queue.minOffset()) {
      queue.read(offset, 1, entries);
    }
    return entries.count() == 0 ? -1 : entries.logOffset(0);
  }
}
