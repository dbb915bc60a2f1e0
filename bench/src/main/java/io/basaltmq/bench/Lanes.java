package io.basaltmq.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Producers, a consumer and an operator at one broker. All of them run whenever one is awaited. */
final class Lanes implements AutoCloseable {
  /** A pull for each queue, and a heartbeat. */
  private static final int CONSUMER_IN_FLIGHT = Workload.QUEUES + 1;

  private final List<Lane> producers = new ArrayList<>();
  private final Lane consumer = new Lane(CONSUMER_IN_FLIGHT);
  private final Lane operator = new Lane(1);
  private final List<Lane> all = new ArrayList<>(List.of(consumer, operator));
  private final Pipeline pipeline;
  private final Duration patience;

  /** {@code connect} takes the number of connections, and of requests in flight on each. */
  Lanes(
      BiFunction<Integer, Integer, Pipeline> connect,
      int producerCount,
      int inFlightEach,
      Duration patience) {
    for (int i = 0; i < producerCount; i++) {
      producers.add(new Lane(inFlightEach));
    }
    all.addAll(producers);
    this.pipeline = connect.apply(all.size(), Math.max(inFlightEach, CONSUMER_IN_FLIGHT));
    this.patience = patience;
  }

  List<Lane> producers() {
    return producers;
  }

  Lane consumer() {
    return consumer;
  }

  Duration patience() {
    return patience;
  }

  void runFor(Duration time) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < time.toNanos()) {
      pipeline.step(all);
    }
  }

  /** Gives up, and returns false, once {@code progress} has stood still for the patience. */
  boolean runUntil(BooleanSupplier done, LongSupplier progress) {
    long seen = progress.getAsLong();
    long seenAt = System.nanoTime();
    while (!done.getAsBoolean()) {
      pipeline.step(all);
      if (progress.getAsLong() != seen) {
        seen = progress.getAsLong();
        seenAt = System.nanoTime();
      } else if (System.nanoTime() - seenAt > patience.toNanos()) {
        return false;
      }
    }
    return true;
  }

  /** Makes one request as the operator, and returns the reply's body. A refusal fails the run. */
  String ask(IntFunction<String> header, String body) {
    var question = new Question(header, body);
    operator.add(question);
    if (!runUntil(() -> question.isAnswered, () -> 0)) {
      throw new BenchFailure("The broker did not answer %s", question.sent);
    }
    operator.remove(question);
    return question.answer;
  }

  @Override
  public void close() {
    pipeline.close();
  }

  private static final class Question implements Call, Call.Source {
    private final IntFunction<String> header;
    private final String body;
    private String sent = "";
    private String answer = "";
    private boolean isAnswered;

    Question(IntFunction<String> header, String body) {
      this.header = header;
      this.body = body;
    }

    @Override
    public @Nullable Call next() {
      return sent.isEmpty() ? this : null;
    }

    @Override
    public void put(ByteBuffer out, int opaque) {
      sent = header.apply(opaque);
      Requests.putFrame(out, sent, body);
    }

    @Override
    public void answered(Reply reply, long latencyNanos) {
      if (reply.code() != Reply.SUCCESS) {
        throw new BenchFailure("The broker answered %s with %s", sent, reply);
      }
      answer = UTF_8.decode(reply.body()).toString();
      isAnswered = true;
    }
  }
}
