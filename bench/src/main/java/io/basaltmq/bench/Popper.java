package io.basaltmq.bench;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Consumes as a group of simple consumers does: one to a connection, each with one pop in flight
 * while it acknowledges what the last one brought.
 */
final class Popper implements Traffic {
  private static final int PULL_NOT_FOUND = 19;
  private static final int POLLING_TIMEOUT = 210;
  private static final Duration SLICE = Duration.ofSeconds(1);

  private record Ack(int connection, Receipt receipt, List<Long> offsets) {}

  private final Pipeline pipeline;
  private final RecordCheck check;
  private final boolean batchAcks;
  private final List<BitSet> seenByQueue =
      Stream.generate(BitSet::new).limit(Workload.QUEUES).toList();
  private final List<ArrayDeque<Ack>> owed;
  private final boolean[] popping;

  /** By tag. A pop's tag is its connection's number, and an ack's is above those. */
  private final Map<Integer, Ack> unanswered = new HashMap<>();

  private Tally tally = new Tally("the pops");
  private int nextTag;
  private long target;
  private long popped;
  private long acknowledged;
  private long doubled;
  private long emptyPops;
  private long pops;
  private boolean probing;

  Popper(Pipeline pipeline, RecordCheck check, boolean batchAcks) {
    this.pipeline = pipeline;
    this.check = check;
    this.batchAcks = batchAcks;
    this.owed = Stream.generate(ArrayDeque<Ack>::new).limit(pipeline.connections()).toList();
    this.popping = new boolean[pipeline.connections()];
  }

  /** Goes on until the group has acknowledged {@code total} different messages in all. */
  void consume(long total, Tally phase) {
    tally = phase;
    target = total;
    nextTag = popping.length;
    pops = 0;
    emptyPops = 0;
    var stalled = new Stopwatch();
    while (acknowledged < total) {
      long before = acknowledged;
      pipeline.run(this, SLICE);
      if (acknowledged > before) {
        stalled = new Stopwatch();
      } else if (stalled.elapsed().compareTo(Site.PATIENCE) > 0) {
        throw new BenchFailure(
            "%,d messages were never popped, and %,d never acknowledged: %s",
            total - popped, popped - acknowledged, phase.describeRefusals());
      }
    }
  }

  /** Pops once more, which must be answered, and returns how many messages that brought. */
  long leftOver() {
    long before = popped + doubled;
    long answered = pops;
    probing = true;
    pipeline.run(this, Duration.ZERO);
    if (pops == answered) {
      throw new BenchFailure("The last pop was refused: %s", tally.describeRefusals());
    }
    return popped + doubled - before;
  }

  long doubled() {
    return doubled;
  }

  /** Of the latest {@link #consume}. */
  String describePops() {
    return String.format(Locale.ROOT, "%,d pops, of which %,d found nothing", pops, emptyPops);
  }

  @Override
  public int request(int connection, int opaque, ByteBuffer out) {
    ArrayDeque<Ack> acks = owed.get(connection);
    if (!popping[connection]
        && (probing || popped < target)
        && acks.size() <= Requests.PULL_BATCH) {
      probing = false;
      popping[connection] = true;
      Requests.putFrame(out, Requests.pop(opaque, System.currentTimeMillis()), "");
      return connection;
    }
    Ack ack = acks.poll();
    if (ack == null) {
      return NOTHING;
    }
    if (batchAcks) {
      Requests.putFrame(out, Requests.batchAck(opaque), ack.receipt().batchBody(ack.offsets()));
    } else {
      Requests.putFrame(out, Requests.ack(opaque, ack.receipt(), ack.offsets().get(0)), "");
    }
    unanswered.put(nextTag, ack);
    return nextTag++;
  }

  @Override
  public void reply(int tag, Reply reply, long latencyNanos) {
    Ack ack = unanswered.remove(tag);
    if (ack == null) {
      popAnswered(tag, reply);
    } else if (reply.code() == Reply.SUCCESS) {
      acknowledged += ack.offsets().size();
      tally.succeeded(ack.offsets().size(), latencyNanos);
    } else {
      tally.refused(reply);
      owed.get(ack.connection()).add(ack);
    }
  }

  private void popAnswered(int connection, Reply reply) {
    popping[connection] = false;
    switch (reply.code()) {
      case Reply.SUCCESS -> {
        pops++;
        take(connection, reply);
      }
      case PULL_NOT_FOUND, POLLING_TIMEOUT -> {
        pops++;
        emptyPops++;
      }
      default -> tally.refused(reply);
    }
  }

  private void take(int connection, Reply reply) {
    Map<Integer, Ack> byQueue = new HashMap<>();
    int retries =
        check.checkPopped(
            reply.body(),
            (queue, offset) -> {
              BitSet seen = seenByQueue.get(queue);
              if (seen.get(Math.toIntExact(offset))) {
                doubled++;
                return;
              }
              seen.set(Math.toIntExact(offset));
              popped++;
              byQueue
                  .computeIfAbsent(
                      queue,
                      first ->
                          new Ack(connection, Receipt.of(reply, queue, offset), new ArrayList<>()))
                  .offsets()
                  .add(offset);
            });
    doubled += retries;
    for (Ack all : byQueue.values()) {
      if (batchAcks) {
        owed.get(connection).add(all);
      } else {
        all.offsets()
            .forEach(
                offset ->
                    owed.get(connection).add(new Ack(connection, all.receipt(), List.of(offset))));
      }
    }
  }
}
