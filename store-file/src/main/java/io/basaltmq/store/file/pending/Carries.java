package io.basaltmq.store.file.pending;

import io.basaltmq.common.lifecycle.Signal;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.retention.Carrier;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** An owner's part in retention: the rounds that it is asked for, taken in slices on its thread. */
public final class Carries implements Carrier {
  private final Inbox<CarryRound> rounds;
  private final PendingCounts counts;
  private final LiveQueue queue;
  private final LogReader log;
  private final Proposer proposer;

  /** {@code queue} holds the records of the owner's pending messages. */
  public Carries(
      Signal owner, PendingCounts counts, LiveQueue queue, LogReader log, Proposer proposer) {
    this.rounds = new Inbox<>(owner, CarryRound::result);
    this.counts = counts;
    this.queue = queue;
    this.log = log;
    this.proposer = proposer;
  }

  @Override
  public CompletableFuture<?> carryFromBelow(long floor) {
    var round = new CarryRound(floor);
    rounds.add(round);
    return round.result();
  }

  public boolean hasWork() {
    return rounds.peek() != null;
  }

  /** Adds a slice of the oldest round to the proposer's fresh batch. */
  public void advance(CarryRound.Visitor visitor) throws IOException {
    CarryRound round = rounds.peek();
    if (round != null && counts.isEmpty()) {
      round.result().complete(null);
    } else if (round != null) {
      round.advance(queue, log, proposer, visitor);
    }
  }

  /** Fails the rounds that wait, and all that come later. */
  public void close() {
    rounds.close();
  }
}
