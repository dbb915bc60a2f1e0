package io.basaltmq.migration;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.store.file.inspect.ProgressListener;
import io.basaltmq.store.file.log.Damage;
import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.file.log.LogWalk;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.timer.TimerImport;
import io.basaltmq.transaction.Transactions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/** One pass over a log that RocketMQ has written to, which changes nothing. */
final class LogScan implements LogWalk.Visitor {
  /** Says whether a timer's or a half message's record of ours is what its view holds. */
  @FunctionalInterface
  interface Liveness {
    boolean isLive(MessageRecord ours) throws IOException;
  }

  /** The last that the log says of a topic, or of a message that is pending for it. */
  static final class Trace {
    /**
     * By queue, the offset of its last record, or {@link Long#MAX_VALUE} if that is ours: RocketMQ
     * may never have indexed it.
     */
    final Map<Integer, Long> lastLogOffsets = new TreeMap<>();

    long logOffset;
    long storedAtMillis;
  }

  final PendingTimers timers = new PendingTimers();
  final OpenHalves halves = new OpenHalves();
  final PoppedMessages popped = new PoppedMessages();
  final Map<String, Trace> topics = new TreeMap<>();
  final List<Damage> damage = new ArrayList<>();
  long messages;
  long lastStoredAtMillis;

  private final Liveness ofTimers;
  private final Liveness ofHalves;
  private final LongConsumer reached;

  private LogScan(Liveness ofTimers, Liveness ofHalves, LongConsumer reached) {
    this.ofTimers = ofTimers;
    this.ofHalves = ofHalves;
    this.reached = reached;
  }

  /** {@code roughEnd} is for showing progress. */
  static LogScan of(
      LogFiles log,
      long roughEnd,
      Liveness ofTimers,
      Liveness ofHalves,
      ProgressListener onProgress)
      throws IOException {
    long start = LogFiles.startsIn(log.directory()).stream().findFirst().orElse(0L);
    var survey =
        new LogScan(
            ofTimers,
            ofHalves,
            offset ->
                onProgress.reached(
                    "Looking for pending messages",
                    offset - start,
                    Math.max(offset, roughEnd) - start));
    LogWalk.run(log, 0, 0, survey);
    return survey;
  }

  @Override
  public boolean record(MessageRecord record) throws IOException {
    if (record.isForeign()) {
      timers.meetForeign(record);
      halves.meetForeign(record);
      popped.meetForeign(record);
      lastStoredAtMillis = record.storedAtMillis();
    } else {
      meetOurs(record);
    }
    if (PendingTimers.isTimerTopic(record.topic()) || OpenHalves.isHalfTopic(record.topic())) {
      trace(record.property(Property.REAL_TOPIC), record);
    } else {
      trace(record.topic(), record)
          .lastLogOffsets
          .put(record.queueId(), record.isForeign() ? record.logOffset() : Long.MAX_VALUE);
      messages +=
          record.topic().startsWith("RMQ_SYS_") || record.topic().startsWith("rmq_sys_") ? 0 : 1;
    }
    reached.accept(record.logOffset());
    return true;
  }

  private void meetOurs(MessageRecord record) throws IOException {
    Marker marker = Marker.in(record);
    if (marker != null && marker.kind() == Marker.Kind.IMPORTED) {
      timers.meetImportEnd();
      halves.meetImportEnd();
      popped.meetImportEnd();
    } else if (marker != null
        && (marker.kind() == Marker.Kind.TOPIC_CREATED
            || marker.kind() == Marker.Kind.TOPIC_UPDATED)) {
      topics.putIfAbsent(marker.subject(), new Trace());
    } else if (marker != null && marker.kind() == Marker.Kind.TOPIC_DELETED) {
      topics.remove(marker.subject());
    } else if (record.topic().equals(TimerImport.TOPIC) && ofTimers.isLive(record)) {
      timers.meetLive(record);
    } else if (record.topic().equals(Transactions.HALF_TOPIC)) {
      halves.meetOurs(record, ofHalves.isLive(record));
    }
  }

  @CanIgnoreReturnValue
  private Trace trace(String topic, MessageRecord record) {
    Trace trace = topics.computeIfAbsent(topic, unused -> new Trace());
    if (record.isForeign()) {
      trace.logOffset = record.logOffset();
      trace.storedAtMillis = record.storedAtMillis();
    }
    return trace;
  }

  @Override
  public void damage(Damage found) {
    damage.add(found);
  }
}
