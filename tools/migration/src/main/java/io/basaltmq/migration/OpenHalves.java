package io.basaltmq.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.SysFlag;
import io.basaltmq.transaction.TransactionImport;
import io.basaltmq.transaction.Transactions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/** Follows the log for the half messages on which RocketMQ has no verdict. */
final class OpenHalves {
  /**
   * One transaction. Each check appends its half message again, and a verdict names any of those
   * records.
   */
  static final class Half {
    final long fingerprint;
    final TransactionImport.Opening opening;
    final boolean ours;
    private final List<Long> logOffsets = new ArrayList<>(1);
    private final List<Long> queueOffsets = new ArrayList<>(1);

    private Half(long fingerprint, MessageRecord first) {
      this.fingerprint = fingerprint;
      this.opening =
          new TransactionImport.Opening(
              first.logOffset(), first.queueOffset(), first.storedAtMillis());
      this.ours = !first.isForeign();
    }
  }

  private static final String ROCKSDB_HALF_TOPIC = "RMQ_SYS_ROCKSDB_TRANS_HALF_TOPIC";
  private static final String VERDICT_TOPIC = "RMQ_SYS_TRANS_OP_HALF_TOPIC";
  private static final String ROCKSDB_VERDICT_TOPIC = "RMQ_SYS_ROCKSDB_TRANS_OP_HALF_TOPIC";
  private static final int REMEMBERED = 1 << 19;

  private final ListMultimap<Long, Half> byFingerprint = ArrayListMultimap.create(16, 1);
  private final Map<Long, Half> byLogOffset = new HashMap<>();
  private final Map<Long, Half> byQueueOffset = new HashMap<>();
  private final List<Long> oursSettled = new ArrayList<>();

  // RocketMQ notes verdicts late, and may check a transaction that has just had one.
  private LongHashSet justSettled = new LongHashSet();
  private LongHashSet settledEarlier = new LongHashSet();

  static boolean isHalfTopic(String topic) {
    return topic.equals(Transactions.HALF_TOPIC) || topic.equals(ROCKSDB_HALF_TOPIC);
  }

  void meetForeign(MessageRecord record) {
    switch (record.topic()) {
      case Transactions.HALF_TOPIC, ROCKSDB_HALF_TOPIC -> meetHalf(record);
      case VERDICT_TOPIC ->
          Splitter.on(',')
              .split(new String(record.body(), UTF_8))
              .forEach(offset -> settle(byQueueOffset.get(Longs.tryParse(offset))));
      case ROCKSDB_VERDICT_TOPIC ->
          settle(byLogOffset.get(Longs.tryParse(record.property(Property.ENDED_HALF_OFFSET))));
      case Transactions.PARKED_TOPIC -> settle(oldest(fingerprint(record)));
      default -> meetOther(record);
    }
  }

  private void meetHalf(MessageRecord record) {
    long fingerprint = fingerprint(record);
    String checks = record.property(Property.CHECK_TIMES);
    // An operator's resume sets the count to 0.
    boolean isCopy =
        (!checks.isEmpty() && !checks.equals("0"))
            || record.properties().find(Property.FIRST_HALF_OFFSET);
    Half half = isCopy ? oldest(fingerprint) : null;
    if (half != null) {
      alias(half, record);
    } else if (!isCopy
        || !(justSettled.contains(fingerprint) || settledEarlier.contains(fingerprint))) {
      open(fingerprint, record);
    }
  }

  /** A commit names its half message. Copies of the commit keep the flag, with 0 for the name. */
  private void meetOther(MessageRecord record) {
    Half half =
        (record.sysFlag() & SysFlag.ROLLED_BACK) == SysFlag.COMMITTED
            ? byLogOffset.get(record.linkedId())
            : null;
    String topic =
        PendingTimers.isTimerTopic(record.topic())
            ? record.property(Property.REAL_TOPIC)
            : record.topic();
    if (half != null && half.fingerprint == Fingerprint.of(record, topic)) {
      settle(half);
    }
  }

  /**
   * A half message of ours, on which RocketMQ may have a verdict if it has run on this log since.
   */
  void meetOurs(MessageRecord record, boolean live) {
    long fingerprint = fingerprint(record);
    if (!live) {
      remember(fingerprint);
      return;
    }
    // An import that was cut short has carried it already.
    Half carried = record.link() == Link.HALF_COPY ? byLogOffset.get(record.linkedId()) : null;
    if (carried != null) {
      forget(carried);
    }
    Half half = open(fingerprint, record);
    if (carried != null) {
      carried.logOffsets.forEach(offset -> name(half, offset, half.logOffsets, byLogOffset));
      carried.queueOffsets.forEach(offset -> name(half, offset, half.queueOffsets, byQueueOffset));
    }
  }

  /** An import has ended, and stated all that was open before it. */
  void meetImportEnd() {
    stillOpen().forEach(this::forget);
  }

  /** RocketMQ's that are still open, oldest first. */
  List<Half> stillOpen() {
    return byFingerprint.values().stream()
        .filter(half -> !half.ours)
        .sorted(Comparator.comparingLong(half -> half.opening.logOffset()))
        .toList();
  }

  /** Our records whose transactions RocketMQ has ended. */
  List<Long> oursSettled() {
    return oursSettled;
  }

  private static long fingerprint(MessageRecord half) {
    return Fingerprint.of(half, half.property(Property.REAL_TOPIC));
  }

  private @Nullable Half oldest(long fingerprint) {
    return byFingerprint.get(fingerprint).stream().findFirst().orElse(null);
  }

  @CanIgnoreReturnValue
  private Half open(long fingerprint, MessageRecord record) {
    var half = new Half(fingerprint, record);
    byFingerprint.put(fingerprint, half);
    alias(half, record);
    return half;
  }

  private void alias(Half half, MessageRecord record) {
    name(half, record.logOffset(), half.logOffsets, byLogOffset);
    if (record.topic().equals(Transactions.HALF_TOPIC)) {
      name(half, record.queueOffset(), half.queueOffsets, byQueueOffset);
    }
  }

  private static void name(Half half, long offset, List<Long> names, Map<Long, Half> index) {
    names.add(offset);
    index.put(offset, half);
  }

  private void settle(@Nullable Half half) {
    if (half != null) {
      forget(half);
      remember(half.fingerprint);
      if (half.ours) {
        oursSettled.add(half.opening.logOffset());
      }
    }
  }

  private void forget(Half half) {
    byFingerprint.remove(half.fingerprint, half);
    half.logOffsets.forEach(byLogOffset::remove);
    half.queueOffsets.forEach(byQueueOffset::remove);
  }

  private void remember(long fingerprint) {
    if (justSettled.size() == REMEMBERED) {
      settledEarlier = justSettled;
      justSettled = new LongHashSet();
    }
    justSettled.add(fingerprint);
  }
}
