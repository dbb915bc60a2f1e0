package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Messages.padded;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Server;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The broker has far less memory than the replies that it owes, so it must not build them all. */
@Differs("Stock builds every reply at once, and runs out of memory.")
class SlowReaderIT {
  private static final int PULLS = 3_000;
  private static final int BODY_BYTES = 100_000;

  @RegisterExtension final Rig rig = new Rig();

  private BrokerApi others;

  @Test
  void thousandsOfUnreadRepliesTakeBoundedMemoryWhileOthersGoOn() {
    Server server =
        rig.start(
            Specs.broker()
                .withJvmFlags(
                    "-Xmx96m", "-XX:MaxDirectMemorySize=64m", "-XX:+ExitOnOutOfMemoryError"));
    others = rig.broker(server);
    String body = padded("large", BODY_BYTES);
    MessageQueue filled = others.createQueue();
    MessageQueue empty = others.createQueue();
    others.send(filled, body);
    Wire puller = rig.connect(server);
    Wire poller = rig.connect(server);

    CompletableFuture<Void> pulling = flood(puller, Requests.pull(filled, 0));
    CompletableFuture<Void> polling = flood(poller, Requests.longPoll(empty, 0));
    othersGoOn();
    others.send(empty, body); // Every held poll is now owed a reply too.
    othersGoOn();

    expectEveryReply(puller);
    expectEveryReply(poller);
    CompletableFuture.allOf(pulling, polling).join();
  }

  /** On its own thread, since the writes block once the broker stops reading. */
  private static CompletableFuture<Void> flood(Wire wire, Request pull) {
    return CompletableFuture.runAsync(
        () -> IntStream.range(0, PULLS).forEach(i -> wire.send(pull)),
        task -> new Thread(task, "flood").start());
  }

  private void othersGoOn() {
    MessageQueue queue = others.createQueue();
    List<String> sent = numbered("other", 300);
    others.sendAll(queue, sent);
    assertThat(bodies(others.read(queue))).isEqualTo(sent);
  }

  private static void expectEveryReply(Wire wire) {
    Set<Integer> answered = new HashSet<>();
    for (int i = 0; i < PULLS; i++) {
      Frame reply = wire.read().ok();
      assertThat(reply.body().length).isGreaterThan(BODY_BYTES);
      answered.add(reply.command().getOpaque());
    }
    assertThat(answered).hasSize(PULLS);
  }
}
