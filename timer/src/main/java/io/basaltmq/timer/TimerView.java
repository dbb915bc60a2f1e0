package io.basaltmq.timer;

import io.basaltmq.common.message.Link;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.pending.PendingCounts;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.file.view.View;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows the log into a timeline. A timer that is set and settled within a run never gets there.
 */
public final class TimerView implements View {
  /** What a timer in the update takes, here and again in the engine's batch. */
  private static final int TIMER_BYTES = 160;

  private final Timeline timeline;
  private final PendingCounts counts = new PendingCounts();
  private final TimerRecords records = new TimerRecords();
  private Map<TimerKey, Timer> put = new LinkedHashMap<>();
  private List<TimerKey> removed = new ArrayList<>();
  private long origin;

  /** Moves only after the counts, so that whoever sees it also sees those. */
  private volatile long checkpoint;

  public TimerView(Timeline timeline) throws IOException {
    this.timeline = timeline;
    load();
  }

  private void load() throws IOException {
    counts.load(timeline.tallies());
    origin = timeline.origin();
    checkpoint = timeline.checkpoint();
  }

  Timeline timeline() {
    return timeline;
  }

  PendingCounts counts() {
    return counts;
  }

  @Override
  public String name() {
    return "the timers";
  }

  @Override
  public long checkpoint() {
    return checkpoint;
  }

  @Override
  public void apply(MessageRecord record, @Nullable Marker marker) throws IOException {
    Link link = record.link();
    if (link.setsTimer() || link == Link.TIMER_CARRY) {
      Timer timer = records.pendingIn(record);
      if (link.setsTimer() || !isKnown(timer.key())) {
        counts.add(timer.topic());
      }
      put.put(timer.key(), timer);
    } else if (link == Link.TIMER_DELIVERY) {
      settle(TimerRecords.settledBy(record), record.topic());
    } else if (marker != null && marker.resetsTopic()) {
      counts.reset(marker.subject(), record.logOffset());
    } else if (marker != null) {
      for (TimerKey key : TimerRecords.settledBy(marker)) {
        settle(key, marker.subject());
      }
    }
  }

  /**
   * The owner names only pending timers, so one is unknown only if it was set before the origin.
   */
  private boolean isKnown(TimerKey key) throws IOException {
    return key.id() >= origin || put.containsKey(key) || timeline.get(key).isPresent();
  }

  private void settle(TimerKey key, String topic) throws IOException {
    if (isKnown(key)) {
      counts.remove(topic, key.id());
      put.remove(key);
      if (key.id() < checkpoint) {
        removed.add(key);
      }
    }
  }

  @Override
  public long uncommittedBytes() {
    return (long) (put.size() + removed.size()) * TIMER_BYTES;
  }

  @Override
  public void commit(long newCheckpoint) throws IOException {
    timeline.commit(
        new Timeline.Update(put.values(), removed, counts.uncommitted()), newCheckpoint);
    counts.commit();
    put = new LinkedHashMap<>();
    removed = new ArrayList<>();
    checkpoint = newCheckpoint;
  }

  @Override
  public boolean expireBelow(long floor) {
    return true;
  }

  @Override
  public void flush() throws IOException {
    timeline.flush();
  }

  @Override
  public void realign(long logStart, long logEnd) throws IOException {
    timeline.startOver(logStart);
    load();
  }
}
