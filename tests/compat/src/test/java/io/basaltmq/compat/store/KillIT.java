package io.basaltmq.compat.store;

import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Server;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageClientExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KillIT {
  private static final int KILLS = 3;
  private static final int QUEUES = 4;
  private static final int CONNECTIONS = 2;

  @RegisterExtension final Rig rig = new Rig();

  private final Queue<Load.Ack> acks = new ConcurrentLinkedQueue<>();

  @ParameterizedTest(name = "{0}, seed {1}")
  @CsvSource({"ASYNC_FLUSH, 1", "SYNC_FLUSH, 2"})
  void everyAcknowledgedMessageIsThereOnceAtItsOffset(String flushDiskType, long seed) {
    var random = new Random(seed);
    Server server = rig.start(Specs.smallSegments().with("flushDiskType", flushDiskType));
    String topic = rig.broker(server).createTopic(QUEUES);
    List<MessageQueue> queues =
        IntStream.range(0, QUEUES).mapToObj(id -> Rig.queue(topic, id)).toList();

    for (int kill = 0; kill < KILLS; kill++) {
      killUnderLoad(server, queues, random);
      server.start();
      check(rig.broker(server), queues);
    }
  }

  private void killUnderLoad(Server server, List<MessageQueue> queues, Random random) {
    int enough = acks.size() + 2_000 + random.nextInt(3_000);
    List<CompletableFuture<Void>> loads = new ArrayList<>();
    for (int i = 0; i < CONNECTIONS; i++) {
      var load = new Load(rig.connect(server), queues, Names.unique("load"), random.nextLong());
      loads.add(load.start(acks::add));
    }
    eventually(
        () -> {
          loads.forEach(load -> assertThat(load).isNotDone());
          assertThat(acks.size()).isGreaterThan(enough);
        });
    server.kill();
    loads.forEach(CompletableFuture::join);
  }

  /** Unacknowledged messages may be there too, but none twice. */
  private void check(BrokerApi broker, List<MessageQueue> queues) {
    Set<Load.Ack> stored = new HashSet<>();
    for (MessageQueue queue : queues) {
      // Once this is readable, so is all that recovery had to index before it.
      broker.send(queue, Names.unique("after-the-kill"));
      broker.read(queue).forEach(message -> stored.add(asAck((MessageClientExt) message)));
    }
    assertThat(acks.stream().filter(ack -> !stored.contains(ack)).limit(5))
        .as("lost or moved")
        .isEmpty();
    assertThat(stored.stream().map(Load.Ack::body).distinct().count())
        .as("distinct bodies")
        .isEqualTo(stored.size());
  }

  private static Load.Ack asAck(MessageClientExt message) {
    return new Load.Ack(
        body(message), message.getQueueId(), message.getQueueOffset(), message.getOffsetMsgId());
  }
}
