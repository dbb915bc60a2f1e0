package io.basaltmq.broker.remoting.pull;

import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.pull.HeldPullBudget;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.transport.Connection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** One connection's long polls. They hold no thread, and no reply until the peer can take one. */
final class HeldPulls {
  private static final int PULL_BYTES = 400;

  /** A set keeps its largest table, so one that has held this much is replaced when empty. */
  private static final int KEPT_SET_BYTES_MAX = 256 * PULL_BYTES;

  private final Connection connection;
  private final PullReader reader;
  private final ReadAhead readAhead;
  private final HeldPullBudget budget;
  private Set<Held> held = new HashSet<>();
  private int memoryBytes;
  private boolean grown;

  HeldPulls(Connection connection, PullReader reader, ReadAhead readAhead, HeldPullBudget budget) {
    this.readAhead = readAhead;
    this.connection = connection;
    this.reader = reader;
    this.budget = budget;
    connection.onClose(() -> List.copyOf(held).forEach(Held::release));
  }

  /** Answers the pull when a message matches, or when the time is over. */
  void hold(Pull pull, long millis) {
    if (admit(pull)) {
      new Held(pull, millis).awaitMessage();
    }
  }

  /** Like {@link #hold}, for a pull that first waits for the disk. */
  void serveAfter(CompletableFuture<?> inMemory, Pull pull, long millis) {
    if (admit(pull)) {
      new Held(pull, millis).awaitDisk(inMemory);
    }
  }

  private boolean admit(Pull pull) {
    if (!connection.isOpen()) {
      return false;
    }
    if (!budget.tryTake(weight(pull), memoryBytes)) {
      throw new Refusal(
          Cause.BUSY,
          "this connection already has %d pulls waiting, and the broker has no room for more",
          held.size());
    }
    return true;
  }

  private static int weight(Pull pull) {
    return PULL_BYTES + pull.filter().memoryBytes();
  }

  private final class Held {
    private final Pull pull;
    private final Future<?> timeout;
    private final Runnable waiter = this::wake;
    private long offset;
    private boolean timedOut;
    private boolean resuming;
    private boolean polled;

    Held(Pull pull, long millis) {
      this.pull = pull;
      this.offset = pull.offset();
      this.timeout = connection.schedule(this::timeOut, millis);
      held.add(this);
      memoryBytes += weight(pull);
      grown |= memoryBytes > KEPT_SET_BYTES_MAX;
    }

    void awaitDisk(CompletableFuture<?> inMemory) {
      resuming = true;
      connection.whenDone(inMemory, (read, never) -> connection.whenWritable(this::serve));
    }

    void awaitMessage() {
      polled = true;
      if (!pull.queue().await(offset, waiter)) {
        wake();
      }
    }

    private void wake() {
      connection.execute(this::resume);
    }

    private void timeOut() {
      timedOut = true;
      resume();
    }

    private void resume() {
      if (!resuming && held.contains(this)) {
        resuming = true;
        connection.whenWritable(this::serveFromMemory);
      }
    }

    private void serveFromMemory() {
      CompletableFuture<?> inMemory = readAhead.prepare(pull.readFrom(offset));
      if (inMemory == null) {
        serve();
      } else {
        awaitDisk(inMemory);
      }
    }

    private void serve() {
      resuming = false;
      try {
        if (pull.topic().queues().isRetired()) {
          throw Topics.missing(pull.topic().name());
        }
        reader.select(pull, offset);
        if (reader.foundNothingToTheEnd() && polled && !timedOut) {
          offset = reader.nextOffset();
          awaitMessage();
          return;
        }
        if (!connection.hasRoomFor(reader.pickedBytes())) {
          resuming = true;
          connection.whenRoomFor(reader.pickedBytes(), this::serve);
          return;
        }
        reader.reply(pull, connection, polled);
      } catch (RuntimeException failure) {
        connection.refuse(pull.caller(), failure);
      }
      release();
    }

    void release() {
      if (held.remove(this)) {
        memoryBytes -= weight(pull);
        budget.giveBack(weight(pull));
        timeout.cancel(false);
        pull.queue().cancel(waiter);
      }
      if (grown && held.isEmpty()) {
        held = new HashSet<>();
        grown = false;
      }
    }
  }
}
