package io.basaltmq.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The requests around a measurement, one at a time. Any refusal of these fails the run. */
final class Admin {
  private final Pipeline pipeline;

  Admin(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  void createTopic(int queues) {
    call(0, opaque -> Requests.createTopic(opaque, queues), "", Reply::code);
  }

  /** Makes each connection a member of the consumer group, or keeps it one. */
  void heartbeat() {
    for (int connection = 0; connection < pipeline.connections(); connection++) {
      call(connection, Requests::heartbeat, Requests.heartbeatBody(connection), Reply::code);
    }
  }

  /** The offset after the last one that can be pulled. */
  long queueEnd(int queue) {
    return call(
        0,
        opaque -> Requests.maxOffset(opaque, queue),
        "",
        reply -> reply.number(Reply.Field.OFFSET));
  }

  /** The body of the reply to a request that has no fields. */
  String ask(int code) {
    return call(
        0,
        opaque -> Requests.bare(opaque, code),
        "",
        reply -> UTF_8.decode(reply.body()).toString());
  }

  private <T> T call(int via, IntFunction<String> header, String body, Function<Reply, T> answer) {
    List<T> answers = new ArrayList<>();
    var call =
        new Traffic() {
          private String sent = "";

          @Override
          public int request(int connection, int opaque, ByteBuffer out) {
            if (connection != via || !sent.isEmpty()) {
              return NOTHING;
            }
            sent = header.apply(opaque);
            Requests.putFrame(out, sent, body);
            return 0;
          }

          @Override
          public void reply(int tag, Reply reply, long latencyNanos) {
            if (reply.code() != Reply.SUCCESS) {
              throw new BenchFailure("The broker answered %s with %s", sent, reply);
            }
            answers.add(answer.apply(reply));
          }
        };
    pipeline.run(call, Duration.ZERO);
    return answers.get(0);
  }
}
