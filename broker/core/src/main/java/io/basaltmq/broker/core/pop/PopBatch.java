package io.basaltmq.broker.core.pop;

import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.queue.QueueEntries;
import java.util.ArrayList;
import java.util.List;

/**
 * The messages of one reply, a queue's together and in the order of their offsets. For one thread,
 * and used again.
 */
public final class PopBatch {
  public record Pick(int queueId, long offset, long logOffset, int size, int earlierAttempts) {}

  /**
   * A message that has used up its retries, and stays in flight until it has become a dead letter.
   */
  public record Spent(PopQueue queue, long offset, long logOffset) {}

  public final List<Pick> picks = new ArrayList<>();
  public final List<Spent> spent = new ArrayList<>();
  public final LogReader log;
  final QueueEntries entries = new QueueEntries(32);
  public long popTime;
  public int bytes;

  /** What filters have read in vain, which is bounded for each turn of the event loop. */
  int skippedBytes;

  /** About how many more messages wait. */
  public long rest;

  public PopBatch(LogReader log) {
    this.log = log;
  }

  public void begin(long now) {
    picks.clear();
    spent.clear();
    popTime = now;
    bytes = 0;
    skippedBytes = 0;
    rest = 0;
  }

  public int room(Pop pop) {
    return pop.countMax() - picks.size();
  }

  boolean fits(Pop pop, int size) {
    return picks.isEmpty() || (room(pop) > 0 && size <= pop.bytesMax() - bytes);
  }

  void add(Pick pick) {
    picks.add(pick);
    bytes += pick.size;
  }
}
