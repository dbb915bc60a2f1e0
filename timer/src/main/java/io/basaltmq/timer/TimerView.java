package io.basaltmq.timer;

import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.engine.EngineSwitch;
import io.basaltmq.store.file.engine.RowChange;
import io.basaltmq.store.file.pending.PendingView;
import io.basaltmq.store.file.view.Marker;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows the log into a timeline. A timer that is set and settled within a run never gets there.
 */
public final class TimerView extends PendingView<TimerKey, Timer, Timeline> {
  private final TimerRecords records = new TimerRecords();

  private long holeEnd;

  public TimerView(EngineSwitch<TimerKey, Timer, Timeline> engines) throws IOException {
    super("the timers", engines);
  }

  List<Timer> findByHandle(int handleHash, long fromDueAt, long toDueAt) throws IOException {
    return engines.read(timeline -> timeline.findByHandle(handleHash, fromDueAt, toDueAt));
  }

  /** Whether this timer is pending, in the record that it names and not in a later carry. */
  boolean isLive(Timer copy) throws IOException {
    return get(copy.key()).filter(copy::equals).isPresent();
  }

  @Override
  public void apply(MessageRecord record, @Nullable Marker marker) throws IOException {
    Link link = record.link();
    if (link.setsTimer() || link == Link.TIMER_CARRY) {
      Timer timer = records.pendingIn(record);
      // A carry is the first that is heard of a timer that was imported, or set before the origin.
      if (link.setsTimer() || !isStored(timer.key())) {
        counts().add(timer.topic());
      }
      changes.put(timer.key(), new RowChange<>(timer.key(), null, timer));
    } else if (link == Link.TIMER_DELIVERY) {
      settle(TimerRecords.settledBy(record), record.topic());
    } else if (marker != null && marker.resetsTopic()) {
      counts().reset(marker.subject(), record.logOffset());
    } else if (marker != null) {
      for (TimerKey key : TimerKey.settledBy(marker)) {
        settle(key, marker.subject());
      }
    }
  }

  @Override
  public void noteHole(long end) {
    holeEnd = end;
  }

  /**
   * The owner names only pending timers, so one is unknown only if its record was never applied.
   */
  private boolean isKnown(TimerKey key) throws IOException {
    return key.id() >= Math.max(origin(), holeEnd) || isStored(key);
  }

  private boolean isStored(TimerKey key) throws IOException {
    return changes.containsKey(key) || get(key).isPresent();
  }

  private void settle(TimerKey key, String topic) throws IOException {
    if (isKnown(key)) {
      counts().remove(topic, key.id());
      if (key.id() < checkpoint()) {
        changes.put(key, new RowChange<>(key, null, null));
      } else {
        changes.remove(key);
      }
    }
  }

  @Override
  public boolean expireBelow(long floor) {
    return true;
  }
}
