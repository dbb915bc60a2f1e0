package io.basaltmq.broker.metadata;

import com.google.common.base.Ticker;
import io.basaltmq.remoting.protocol.Refusal;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** How far one group has come in one incarnation of a topic. For any thread. */
public final class Progress {
  private final Map<Integer, Long> committed = new ConcurrentHashMap<>();
  private final Map<Integer, Long> pulled = new ConcurrentHashMap<>();
  private final AtomicBoolean unsaved = new AtomicBoolean();
  private final Rate pullRate;

  Progress(Ticker ticker) {
    pullRate = new Rate(ticker);
  }

  public OptionalLong committed(int queueId) {
    return optional(committed.get(queueId));
  }

  public void commit(int queueId, long offset) {
    if (offset < 0) {
      throw Refusal.invalid("the offset to commit is negative: %d", offset);
    }
    Long before = committed.put(queueId, offset);
    if (before == null || before != offset) {
      markUnsaved();
    }
  }

  /** Where the group's next pull will begin, if it has pulled since the broker started. */
  public OptionalLong pulled(int queueId) {
    return optional(pulled.get(queueId));
  }

  public void notePull(int queueId, long nextOffset, int messages) {
    pulled.put(queueId, nextOffset);
    pullRate.add(messages);
  }

  public double pulledPerSecond() {
    return pullRate.perSecond();
  }

  /** Takes an offset that is saved already, unless it lies past the queue's end. */
  void restore(int queueId, long saved, long queueEnd) {
    committed.put(queueId, saved);
    commit(queueId, Math.min(saved, queueEnd));
  }

  void markUnsaved() {
    unsaved.set(true);
  }

  /** The committed offsets if they have changed since the last call. */
  Optional<Map<Integer, Long>> takeUnsaved() {
    return unsaved.getAndSet(false) ? Optional.of(Map.copyOf(committed)) : Optional.empty();
  }

  private static OptionalLong optional(@Nullable Long offset) {
    return offset == null ? OptionalLong.empty() : OptionalLong.of(offset);
  }
}
