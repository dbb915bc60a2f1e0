package io.basaltmq.bench;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Sends messages to the queues in turn, and enters each acknowledgement in the ledger. */
final class Sender {
  /** The broker says "busy" before it stores. After any other refusal it may have stored. */
  private static final int SYSTEM_BUSY = 2;

  private static final Duration FILL_SLICE = Duration.ofSeconds(10);

  private static final long REPLY_POLL_NANOS = 100_000;

  private final Pipeline pipeline;
  private final SendFrames frames;
  private final Ledger states;
  private final long capacity;
  private long turnedAway;

  /** Never has the broker store more than {@code capacity} messages. */
  Sender(Pipeline pipeline, SendFrames frames, Ledger states, long capacity) {
    this.pipeline = pipeline;
    this.frames = frames;
    this.states = states;
    this.capacity = capacity;
  }

  /** How many more messages may be stored. */
  long room() {
    return capacity - (states.sent() - turnedAway);
  }

  /** Sends until the time is up, {@code countMax} are sent, or there is no room. */
  void sendFor(Duration time, long countMax, Tally tally) {
    pipeline.run(new Sends(countMax, tally), time);
  }

  /** Sends until this many more messages are acknowledged. */
  void fill(long count, Tally tally) {
    long target = states.acknowledged() + count;
    long lastProgress = System.nanoTime();
    while (states.acknowledged() < target) {
      long before = states.acknowledged();
      sendFor(FILL_SLICE, target - before, tally);
      if (states.acknowledged() > before) {
        lastProgress = System.nanoTime();
      } else if (room() < states.shape().batch()
          || System.nanoTime() - lastProgress > FILL_SLICE.toNanos()) {
        throw new BenchFailure(
            "The backlog is %,d messages short: %s", target - before, tally.describeRefusals());
      }
    }
  }

  /** For the next messages, from a moment from now. */
  Schedule schedule(int perSecond, Duration time) {
    long count = perSecond * time.toMillis() / 1000;
    if (count > room()) {
      throw new BenchFailure("%,d more messages do not fit in --disk.", count);
    }
    return new Schedule(System.nanoTime() + 1_000_000, states.sent() + 1, (int) count, perSecond);
  }

  /** Sends each message at its time, from which its latency counts. */
  void follow(Schedule schedule, Tally tally) {
    var sends = new Sends(schedule.count(), tally);
    var paced =
        new Traffic() {
          @Override
          public int request(int connection, int opaque, ByteBuffer out) {
            int next = states.sent() + 1;
            return connection == next % pipeline.connections()
                    && System.nanoTime() - schedule.dueNanos(next) >= 0
                ? sends.request(connection, opaque, out)
                : NOTHING;
          }

          @Override
          public void reply(int sequence, Reply reply, long latencyNanos) {
            sends.reply(sequence, reply, System.nanoTime() - schedule.dueNanos(sequence));
          }
        };
    while (pipeline.poll(paced) || sends.left > 0) {
      LockSupport.parkNanos(
          sends.left > 0
              ? Math.min(REPLY_POLL_NANOS, schedule.dueNanos(states.sent() + 1) - System.nanoTime())
              : REPLY_POLL_NANOS);
    }
  }

  private final class Sends implements Traffic {
    private final int batch = states.shape().batch();
    private final Tally tally;
    private long left;

    Sends(long count, Tally tally) {
      this.left = count;
      this.tally = tally;
    }

    @Override
    public int request(int connection, int opaque, ByteBuffer out) {
      if (left <= 0 || room() < batch) {
        return NOTHING;
      }
      left -= batch;
      int sequence = states.issue();
      for (int i = 1; i < batch; i++) {
        states.issue();
      }
      frames.put(out, opaque, states.queueOf(sequence), sequence);
      return sequence;
    }

    @Override
    public void reply(int sequence, Reply reply, long latencyNanos) {
      int code = reply.code();
      if (code == Reply.SUCCESS) {
        long queueId = reply.number(Reply.Field.QUEUE_ID);
        long offset = reply.number(Reply.Field.QUEUE_OFFSET);
        for (int i = 0; i < batch; i++) {
          states.acknowledge(sequence + i, queueId, offset + i);
        }
        tally.succeeded(batch, latencyNanos);
      } else {
        turnedAway += code == SYSTEM_BUSY ? batch : 0;
        tally.refused(reply);
      }
    }
  }
}
