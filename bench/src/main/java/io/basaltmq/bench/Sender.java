package io.basaltmq.bench;

import java.nio.ByteBuffer;
import java.time.Duration;

/** Sends single messages to the queues in turn, and enters each acknowledgement in the ledger. */
final class Sender {
  /** The broker says "busy" before it stores. After any other refusal it may have stored. */
  private static final int SYSTEM_BUSY = 2;

  private static final Duration FILL_SLICE = Duration.ofSeconds(10);

  private final Pipeline pipeline;
  private final SendFrames frames;
  private final Ledger ledger;
  private final long capacity;
  private long turnedAway;

  /** Never has the broker store more than {@code capacity} messages. */
  Sender(Pipeline pipeline, SendFrames frames, Ledger ledger, long capacity) {
    this.pipeline = pipeline;
    this.frames = frames;
    this.ledger = ledger;
    this.capacity = capacity;
  }

  /** How many more messages may be stored. */
  long room() {
    return capacity - (ledger.sent() - turnedAway);
  }

  /** Sends until the time is up, {@code countMax} are sent, or there is no room. */
  void sendFor(Duration time, long countMax, Tally tally) {
    pipeline.run(new Sends(countMax, tally), time);
  }

  /** Sends until this many more messages are acknowledged. */
  void fill(long count, Tally tally) {
    long target = ledger.acknowledged() + count;
    long lastProgress = System.nanoTime();
    while (ledger.acknowledged() < target) {
      long before = ledger.acknowledged();
      sendFor(FILL_SLICE, target - before, tally);
      if (ledger.acknowledged() > before) {
        lastProgress = System.nanoTime();
      } else if (room() == 0 || System.nanoTime() - lastProgress > FILL_SLICE.toNanos()) {
        throw new BenchFailure(
            "The backlog is %,d messages short: %s", target - before, tally.describeRefusals());
      }
    }
  }

  private final class Sends implements Traffic {
    private final Tally tally;
    private long left;

    Sends(long count, Tally tally) {
      this.left = count;
      this.tally = tally;
    }

    @Override
    public int request(int connection, int opaque, ByteBuffer out) {
      if (left == 0 || room() == 0) {
        return NOTHING;
      }
      left--;
      int sequence = ledger.issue();
      frames.put(out, opaque, ledger.queueOf(sequence), sequence);
      return sequence;
    }

    @Override
    public void reply(int sequence, Reply reply, long latencyNanos) {
      int code = reply.code();
      if (code == Reply.SUCCESS) {
        ledger.acknowledge(
            sequence, reply.number(Reply.Field.QUEUE_ID), reply.number(Reply.Field.QUEUE_OFFSET));
        tally.succeeded(1, latencyNanos);
      } else {
        turnedAway += code == SYSTEM_BUSY ? 1 : 0;
        tally.refused(reply);
      }
    }
  }
}
