package io.basaltmq.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.timer.TimerImport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.collections.LongHashSet;

/** Follows the log for the timers and delay-level messages that RocketMQ has not delivered. */
final class PendingTimers {
  static final String LEVELS_TOPIC = "SCHEDULE_TOPIC_XXXX";

  private static final long ABSENT = Long.MIN_VALUE;

  /**
   * By fingerprint, the offset of its oldest pending record. Those of our own records are
   * complemented, and so negative.
   */
  private Long2LongHashMap oldest = new Long2LongHashMap(ABSENT);

  /** The others, for a message that was sent several times within a millisecond. */
  private final ListMultimap<Long, Long> twins = ArrayListMultimap.create();

  /** A recall may lie before the copy that rolls its timer on, so recalls count only at the end. */
  private final LongHashSet recalls = new LongHashSet();

  private final List<Long> oursSettled = new ArrayList<>();

  static boolean isTimerTopic(String topic) {
    return topic.equals(TimerImport.TOPIC) || topic.equals(LEVELS_TOPIC);
  }

  void meetForeign(MessageRecord record) {
    if (isTimerTopic(record.topic())) {
      meetPending(record);
    } else if (!oldest.isEmpty()
        && (has(record, Property.DUE_AT) || has(record, Property.REAL_TOPIC))) {
      settle(fingerprint(record, record.topic()));
    }
  }

  private void meetPending(MessageRecord record) {
    if (record.topic().equals(TimerImport.TOPIC) && has(record, Property.TIMER_DELETION)) {
      recalls.add(recallKey(record.property(Property.TIMER_DELETION), dueSecond(record)));
      return;
    }
    long fingerprint = fingerprint(record, record.property(Property.REAL_TOPIC));
    if (record.topic().equals(TimerImport.TOPIC)
        && (has(record, Property.ROLL_TIMES) || has(record, Property.ROLL_LABEL))) {
      settle(fingerprint);
    }
    add(fingerprint, record.logOffset());
  }

  /** A pending timer of ours, which RocketMQ may have fired if it has run on this log since. */
  void meetLive(MessageRecord ours) {
    long fingerprint = fingerprint(ours, ours.property(Property.REAL_TOPIC));
    // An import that was cut short has carried it already.
    if (ours.link() == Link.TIMER_CARRY && oldest.get(fingerprint) == ours.linkedId()) {
      remove(fingerprint);
    }
    add(fingerprint, ~ours.logOffset());
  }

  /** An import has ended, and stated all that was pending before it. */
  void meetImportEnd() {
    Long2LongHashMap before = oldest;
    twins.values().removeIf(offset -> offset >= 0);
    oldest = new Long2LongHashMap(ABSENT);
    before.forEachLong(
        (fingerprint, offset) -> {
          oldest.put(fingerprint, offset);
          if (offset >= 0) {
            remove(fingerprint);
          }
        });
    recalls.clear();
  }

  /**
   * The records, ours too, that have not been delivered, in the order of the log. Some may be
   * {@link #isRecalled}.
   */
  long[] undelivered() {
    return LongStream.concat(
            oldest.values().stream().mapToLong(Long::longValue),
            twins.values().stream().mapToLong(Long::longValue))
        .map(offset -> offset < 0 ? ~offset : offset)
        .sorted()
        .toArray();
  }

  /** Our records whose timers RocketMQ has delivered, or rolled on in a record of its own. */
  List<Long> oursSettled() {
    return oursSettled;
  }

  boolean isRecalled(MessageRecord timer) {
    String key = timer.property(Property.UNIQUE_KEY);
    long second = dueSecond(timer);
    // Our due times are not rounded down, as a recall's is.
    long firstSecond = timer.isForeign() ? second : second - 1;
    return timer.topic().equals(TimerImport.TOPIC)
        && Stream.of(key, timer.property(Property.REAL_TOPIC) + "+" + key)
            .anyMatch(
                named ->
                    recalls.contains(recallKey(named, second))
                        || recalls.contains(recallKey(named, firstSecond)));
  }

  /** A recall takes a timer of its own slot in RocketMQ's wheel. */
  private static long recallKey(String key, long second) {
    return Hashing.murmur3_128().hashString(key + " " + second, UTF_8).asLong();
  }

  private static long dueSecond(MessageRecord record) {
    return requireNonNullElse(Longs.tryParse(record.property(Property.DUE_AT)), 0L) / 1000;
  }

  /** A message's retries differ only in their count. */
  private static long fingerprint(MessageRecord record, String topic) {
    return Fingerprint.of(record, topic) + record.reconsumeTimes();
  }

  private static boolean has(MessageRecord record, Property property) {
    return record.properties().find(property);
  }

  private void add(long fingerprint, long offset) {
    if (oldest.putIfAbsent(fingerprint, offset) != ABSENT) {
      twins.put(fingerprint, offset);
    }
  }

  private void settle(long fingerprint) {
    long offset = remove(fingerprint);
    if (offset < 0 && offset != ABSENT) {
      oursSettled.add(~offset);
    }
  }

  @CanIgnoreReturnValue
  private long remove(long fingerprint) {
    long offset = oldest.remove(fingerprint);
    if (offset != ABSENT && twins.containsKey(fingerprint)) {
      oldest.put(fingerprint, (long) twins.get(fingerprint).remove(0));
    }
    return offset;
  }
}
