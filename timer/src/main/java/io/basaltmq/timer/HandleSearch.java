package io.basaltmq.timer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds the pending timers that a recall handle stands for. */
final class HandleSearch {
  /**
   * A producer that retries a send sets a second timer, and gets only that one's handle. With a
   * relative delay the two are due as far apart as the attempts were.
   */
  private static final long RETRY_WINDOW_MILLIS = 10_000;

  private final PendingSchedule schedule;
  private final TimerCopies copies;

  HandleSearch(PendingSchedule schedule, TimerCopies copies) {
    this.schedule = schedule;
    this.copies = copies;
  }

  List<Timer> find(RecallHandle handle) throws IOException {
    byte[] uniqueKey = handle.uniqueKey().getBytes(UTF_8);
    Map<Timer, String> delays = new LinkedHashMap<>();
    for (Timer timer :
        schedule.findByHandle(
            handle.hash(),
            Math.max(0, handle.dueAt() - RETRY_WINDOW_MILLIS),
            LongMath.saturatedAdd(handle.dueAt(), RETRY_WINDOW_MILLIS))) {
      MessageRecord record = timer.topic().equals(handle.topic()) ? copies.recordOf(timer) : null;
      if (record != null && hasKey(record, uniqueKey)) {
        delays.put(timer, delayAskedBy(record));
      }
    }
    Set<String> named =
        new HashSet<>(Maps.filterKeys(delays, timer -> isNamedBy(handle, timer)).values());
    return List.copyOf(Maps.filterValues(delays, named::contains).keySet());
  }

  /**
   * RocketMQ's handles hold a time that it has rounded down. An imported timer is always a copy.
   */
  private static boolean isNamedBy(RecallHandle handle, Timer timer) {
    long later = timer.key().dueAt() - handle.dueAt();
    return later == 0
        || (later > 0
            && later <= TimerImport.ROUNDING_MILLIS_MAX
            && timer.location() != timer.key().id());
  }

  private static boolean hasKey(MessageRecord record, byte[] uniqueKey) {
    boolean matches = false;
    for (PropertyCursor pair = record.properties(); pair.find(Property.UNIQUE_KEY); ) {
      matches = pair.valueEquals(uniqueKey);
    }
    return matches;
  }

  /** The same text for two attempts at one send. */
  private static String delayAskedBy(MessageRecord record) {
    var asked = new TreeMap<Property, String>();
    for (PropertyCursor pair = record.properties(); pair.next(); ) {
      switch (pair.property()) {
        case DELAY_SECONDS, DELAY_MILLIS, DELIVER_AT -> asked.put(pair.property(), pair.value());
        default -> {}
      }
    }
    return asked.toString();
  }
}
