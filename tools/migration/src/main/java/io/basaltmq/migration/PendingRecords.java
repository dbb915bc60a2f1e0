package io.basaltmq.migration;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.primitives.Ints;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.file.log.LogPicker;
import io.basaltmq.store.file.queue.TopicQueues;
import io.basaltmq.timer.TimerImport;
import io.basaltmq.transaction.TransactionImport;
import java.io.IOException;
import java.util.function.Predicate;

/** Reads the records that a survey has left pending, and counts what can be carried. */
final class PendingRecords {
  /** A record is valid until the call returns. */
  interface Visitor {
    default void carryTimer(MessageRecord foreign) throws IOException {}

    default void carryHalf(MessageRecord foreign, TransactionImport.Opening opening)
        throws IOException {}

    default void withdrawTimer(MessageRecord ours) throws IOException {}

    default void withdrawHalf(MessageRecord ours) throws IOException {}
  }

  /** Leaves room for what a carry and then a delivery add. */
  private static final int PROPERTIES_BYTES_MAX = RecordEncoder.PROPERTIES_BYTES_MAX - 512;

  private final LogScan survey;
  private final Predicate<String> topics;
  private final Multiset<String> leftBehind = TreeMultiset.create();
  private long timers;
  private long delayed;
  private long transactions;

  PendingRecords(LogScan survey, Predicate<String> topics) {
    this.survey = survey;
    this.topics = topics;
  }

  void visit(LogFiles log, Visitor visitor) throws IOException {
    try (var picker = new LogPicker(log)) {
      for (long offset : survey.timers.undelivered()) {
        visitTimer(picker.read(offset), visitor);
      }
      for (long offset : survey.timers.oursSettled()) {
        visitor.withdrawTimer(picker.read(offset));
      }
      for (OpenHalves.Half half : survey.halves.stillOpen()) {
        MessageRecord record = picker.read(half.opening.logOffset());
        if (canCarry(record)) {
          transactions++;
          visitor.carryHalf(record, half.opening);
        }
      }
      for (long offset : survey.halves.oursSettled()) {
        visitor.withdrawHalf(picker.read(offset));
      }
    }
  }

  private void visitTimer(MessageRecord record, Visitor visitor) throws IOException {
    boolean recalled = survey.timers.isRecalled(record);
    if (!record.isForeign() && recalled) {
      visitor.withdrawTimer(record);
    } else if (record.isForeign() && !recalled && canCarry(record)) {
      if (record.topic().equals(TimerImport.TOPIC)) {
        timers++;
      } else {
        delayed++;
      }
      visitor.carryTimer(record);
    }
  }

  private boolean canCarry(MessageRecord record) {
    String topic = record.property(Property.REAL_TOPIC);
    Integer queueId = Ints.tryParse(record.property(Property.REAL_QUEUE_ID));
    if (PoppedMessages.isReviveTopic(topic)) {
      return false;
    }
    if (!topics.test(topic)) {
      leftBehind.add("pending messages for topics that were deleted, or are RocketMQ's own");
    } else if (queueId == null
        || queueId < 0
        || queueId >= TopicQueues.QUEUES_MAX
        || record.propertiesLength() > PROPERTIES_BYTES_MAX) {
      leftBehind.add(
          "pending messages for "
              + topic
              + " that name no queue, or have over 32,000 bytes of properties");
    } else {
      return true;
    }
    return false;
  }

  Findings findings(int topicCount, int groups, long offsets) {
    return new Findings(
        topicCount,
        groups,
        offsets,
        survey.messages,
        timers,
        delayed,
        transactions,
        leftBehind.entrySet().stream()
            .map(kind -> kind.getCount() + " " + kind.getElement())
            .toList());
  }
}
