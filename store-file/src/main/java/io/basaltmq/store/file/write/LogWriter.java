package io.basaltmq.store.file.write;

import io.basaltmq.common.lifecycle.Worker;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.log.CommitLog;
import io.basaltmq.store.file.queue.Queues;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Orders the log. In each round it takes the waiting batches, and stores all of them or none. */
public final class LogWriter implements Worker {
  private static final Logger logger = LoggerFactory.getLogger(LogWriter.class);
  private static final int ROUND_BYTES = 512 << 10;

  private final AppendRing ring;
  private final CommitLog log;
  private final Queues queues;
  private final Waiters waiters;
  private final ReplicaWait replicas;
  private final Supplier<FlushPolicy> policy;
  private final InstantSource clock;
  private final Runnable afterRound;
  private final List<AppendBatch> round = new ArrayList<>();
  private final MessageRecord record = new MessageRecord();
  private boolean failing;

  public LogWriter(
      AppendRing ring,
      CommitLog log,
      Queues queues,
      Waiters waiters,
      ReplicaWait replicas,
      Supplier<FlushPolicy> policy,
      InstantSource clock,
      Runnable afterRound) {
    this.ring = ring;
    this.log = log;
    this.queues = queues;
    this.waiters = waiters;
    this.replicas = replicas;
    this.policy = policy;
    this.clock = clock;
    this.afterRound = afterRound;
  }

  @Override
  public long runOnce() throws IOException {
    FlushPolicy now = policy.get();
    boolean wrote = !queues.isTailFull() && writeRound(now);
    replicas.settle();
    // Here, because the flusher cannot notice that its own sync is slow.
    long untilTimeout = Math.min(waiters.expire(now.syncTimeout()), replicas.expire());
    return wrote ? AGAIN : untilTimeout;
  }

  /** Writes what was submitted, and refuses what comes later. */
  public void finish() throws IOException {
    ring.close();
    while (!ring.isDrained()) {
      if (!writeRound(policy.get())) {
        Thread.onSpinWait();
      }
    }
  }

  private boolean writeRound(FlushPolicy now) throws IOException {
    ring.take(round, ROUND_BYTES);
    if (round.isEmpty()) {
      return false;
    }
    // A slave's rounds hold only requests for a sync, and its appender is another thread's.
    if (ring.refusesRecords() || tryWrite()) {
      round.forEach(this::publish);
      queues.endRound();
      for (AppendBatch batch : round) {
        if ((now.syncEachAppend() && !batch.isWaitWaived()) || batch.isSyncRequired()) {
          waiters.add(batch, log.end());
        } else {
          replicas.pass(batch, log.end());
        }
      }
    } else {
      for (AppendBatch batch : round) {
        if (batch.pieceCount() == 0) {
          // It asks only for a sync, which a failed write does not hinder.
          waiters.add(batch, log.end());
        } else {
          ring.complete(batch);
        }
      }
    }
    round.clear();
    afterRound.run();
    return true;
  }

  /** Throws only if a failed write cannot be undone. */
  private boolean tryWrite() throws IOException {
    long nowMillis = clock.millis();
    try {
      for (AppendBatch batch : round) {
        for (int i = 0; i < batch.pieceCount(); i++) {
          write(batch, batch.piece(i), nowMillis);
        }
      }
      log.appender().publish();
    } catch (IOException e) {
      undo(e);
      return false;
    }
    if (failing) {
      failing = false;
      logger.info("The commit log takes writes again");
    }
    return true;
  }

  private void write(AppendBatch batch, AppendBatch.Piece piece, long nowMillis)
      throws IOException {
    if (piece.owner.isRetired()) {
      piece.status = AppendStatus.TOPIC_DELETED;
      return;
    }
    piece.status = AppendStatus.STORED;
    piece.logOffset = log.appender().makeRoom(piece.to - piece.from);
    piece.queueOffset = piece.queue.assign(piece.recordCount);
    ByteBuffer records = batch.recordsView();
    for (int i = 0, at = piece.from; i < piece.recordCount; i++, at += record.size()) {
      record
          .at(records, at)
          .seal(piece.queueOffset + i, piece.logOffset + at - piece.from, nowMillis);
    }
    log.appender().put(batch.records().array(), piece.from, piece.to - piece.from);
  }

  private void publish(AppendBatch batch) {
    int firstRecord = 0;
    for (int i = 0; i < batch.pieceCount(); i++) {
      AppendBatch.Piece piece = batch.piece(i);
      if (piece.status == AppendStatus.STORED) {
        piece.queue.keepAssigned();
        for (int n = 0, bytesIn = 0; n < piece.recordCount; n++) {
          int size = batch.recordSize(piece, bytesIn);
          replicas.publish(
              piece.queue, piece.logOffset + bytesIn, size, batch.tagHash(firstRecord + n));
          bytesIn += size;
        }
      }
      firstRecord += piece.recordCount;
    }
  }

  private void undo(IOException cause) throws IOException {
    if (!failing) {
      failing = true;
      logger.error("Cannot write to the commit log: {}", cause.toString());
    }
    log.appender().discard();
    for (AppendBatch batch : round) {
      if (batch.pieceCount() > 0) {
        batch.fail("cannot write to the commit log: " + cause.getMessage());
      }
      for (int i = 0; i < batch.pieceCount(); i++) {
        batch.piece(i).queue.unassign();
      }
    }
  }
}
