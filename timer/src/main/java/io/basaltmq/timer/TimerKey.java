package io.basaltmq.timer;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.basaltmq.store.file.view.Marker;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Names a timer, for life, and orders timers as they fire.
 *
 * @param id the log offset of the record that set it
 */
public record TimerKey(long dueAt, long id) implements Comparable<TimerKey> {
  /** After every timer. */
  static final TimerKey END = new TimerKey(Long.MAX_VALUE, 0);

  /** Before every timer that is due at this time. */
  public static TimerKey firstAt(long dueAt) {
    return new TimerKey(dueAt, 0);
  }

  /** Reads what {@link #toString} writes. */
  public static Optional<TimerKey> parse(String text) {
    List<String> parts = Splitter.on('-').splitToList(text);
    Long dueAt = Longs.tryParse(parts.get(0));
    Long id = parts.size() == 2 ? Longs.tryParse(parts.get(1)) : null;
    return dueAt == null || id == null ? Optional.empty() : Optional.of(new TimerKey(dueAt, id));
  }

  /** The timers that a marker settles, which for most kinds is none. */
  public static List<TimerKey> settledBy(Marker marker) {
    List<TimerKey> keys = new ArrayList<>();
    if (marker.kind() == Marker.Kind.TIMERS_RECALLED
        || marker.kind() == Marker.Kind.TIMERS_DROPPED) {
      for (var pairs = ByteBuffer.wrap(marker.payload()); pairs.hasRemaining(); ) {
        keys.add(new TimerKey(pairs.getLong(), pairs.getLong()));
      }
    }
    return keys;
  }

  TimerKey next() {
    return new TimerKey(dueAt, id + 1);
  }

  boolean isBefore(TimerKey other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(TimerKey other) {
    return dueAt != other.dueAt ? Long.compare(dueAt, other.dueAt) : Long.compare(id, other.id);
  }

  @Override
  public String toString() {
    return dueAt + "-" + id;
  }
}
