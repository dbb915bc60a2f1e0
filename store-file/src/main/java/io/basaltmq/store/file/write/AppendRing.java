package io.basaltmq.store.file.write;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.lmax.disruptor.EventPoller;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.SleepingWaitStrategy;
import io.basaltmq.common.lifecycle.Signal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries batches from any thread to the writer, and bounds what is on its way. */
public final class AppendRing {
  private static final int SLOTS = 1 << 13;

  /**
   * What a batch counts beyond its records. So senders that ask {@link #hasRoom} fill half of the
   * slots, and the rest are for those that do not. With no slot free, a batch fails.
   */
  private static final int BATCH_OVERHEAD_BYTES = 8 << 10;

  private static final int IN_FLIGHT_BYTES_MAX = 32 << 20;

  private static final class Slot {
    @Nullable AppendBatch batch;
  }

  // The writer parks on its own signal, so this is a strategy that costs a publisher nothing.
  private final RingBuffer<Slot> ring =
      RingBuffer.createMultiProducer(Slot::new, SLOTS, new SleepingWaitStrategy());
  private final EventPoller<Slot> poller = ring.newPoller();
  private final AtomicLong inFlightBytes = new AtomicLong();
  private final AtomicReference<@Nullable CompletableFuture<?>> room = new AtomicReference<>();
  private final Supplier<FlushPolicy> policy;
  private final Signal writer;
  private final LongAdder waits = new LongAdder();
  private final AtomicInteger submitting = new AtomicInteger();
  private volatile boolean closed;
  private volatile boolean ofSlave;

  public AppendRing(Supplier<FlushPolicy> policy, Signal writer) {
    this.policy = policy;
    this.writer = writer;
    ring.addGatingSequences(poller.getSequence());
  }

  /** Ask before filling a batch. */
  public boolean hasRoom() {
    return inFlightBytes.get() < IN_FLIGHT_BYTES_MAX;
  }

  /**
   * Completes when there is room, or fails with a {@link TimeoutException} once there has been none
   * for the policy's busy timeout.
   */
  public CompletionStage<?> whenRoom() {
    waits.increment();
    var fresh = new CompletableFuture<>();
    CompletableFuture<?> current = room.compareAndExchange(null, fresh);
    if (current == null) {
      current = fresh.orTimeout(policy.get().busyTimeout().toMillis(), MILLISECONDS);
    }
    announceRoom();
    return current;
  }

  /** How often a sender has had to wait for room. */
  public long waits() {
    return waits.sum();
  }

  /** The share, from 0 to about 1, that is in use of the room for batches on their way. */
  public double use() {
    return (double) inFlightBytes.get() / IN_FLIGHT_BYTES_MAX;
  }

  /** The most that {@link #backlog} can be. */
  public int capacity() {
    return SLOTS;
  }

  /** The batches that the writer has not taken yet. */
  public long backlog() {
    return SLOTS - ring.remainingCapacity();
  }

  /** It never blocks. The batch's listener is told whatever becomes of it. */
  public void submit(AppendBatch batch) {
    inFlightBytes.addAndGet(weight(batch));
    String refusal = publish(batch);
    if (refusal == null) {
      writer.raise();
    } else {
      batch.fail(refusal);
      complete(batch);
    }
  }

  /** Says why not, if it does not. */
  private @Nullable String publish(AppendBatch batch) {
    submitting.incrementAndGet();
    try {
      if (closed) {
        return "the broker is stopping";
      }
      if (ofSlave && batch.pieceCount() > 0) {
        return "this broker is a slave: ask its master";
      }
      return ring.tryPublishEvent((slot, sequence, carried) -> slot.batch = carried, batch)
          ? null
          : "the broker is busy: too many writes wait for its disk";
    } finally {
      submitting.decrementAndGet();
    }
  }

  /**
   * Completes once all that was submitted before is synced, or fails with an {@link
   * InDoubtException} if that takes too long.
   */
  public CompletableFuture<?> sync() {
    var done = new CompletableFuture<>();
    var empty = new AppendBatch(() -> done.complete(null));
    empty.requireSync();
    empty.requireConfirmation();
    submit(empty);
    return done.thenCompose(
        unused ->
            empty.hasMissedSync()
                ? CompletableFuture.failedFuture(
                    new InDoubtException(
                        empty.isInDoubt()
                            ? empty.failure()
                            : "the change is made, but is not on the disk yet: a power cut would undo it"))
                : done);
  }

  /** Fails every batch that has records from now on, since the log is a copy of another. */
  public void refuseRecords() {
    ofSlave = true;
  }

  public void acceptRecords() {
    ofSlave = false;
  }

  boolean refusesRecords() {
    return ofSlave;
  }

  /** For the writer: moves waiting batches to the list, until they pass this size. */
  void take(List<AppendBatch> round, int bytesMax) {
    int[] bytes = {0};
    try {
      poller.poll(
          (slot, sequence, endOfBatch) -> {
            AppendBatch batch = requireNonNull(slot.batch);
            slot.batch = null;
            round.add(batch);
            bytes[0] += batch.bytes();
            return bytes[0] < bytesMax;
          });
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** Gives the batch back to its owner. */
  void complete(AppendBatch batch) {
    inFlightBytes.addAndGet(-weight(batch));
    batch.tellListener();
    announceRoom();
  }

  /** Fails every batch that is submitted from now on. */
  void close() {
    closed = true;
  }

  /** After {@link #close}: no batch waits, and none that saw the ring open is still to come. */
  boolean isDrained() {
    return submitting.get() == 0 && backlog() == 0;
  }

  private void announceRoom() {
    if (room.get() != null && hasRoom()) {
      CompletableFuture<?> waiting = room.getAndSet(null);
      if (waiting != null) {
        waiting.complete(null);
      }
    }
  }

  private static long weight(AppendBatch batch) {
    return (long) batch.bytes() + BATCH_OVERHEAD_BYTES;
  }
}
