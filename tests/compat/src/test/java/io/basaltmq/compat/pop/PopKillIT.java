package io.basaltmq.compat.pop;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static io.basaltmq.compat.support.Popper.LONG_MILLIS;
import static io.basaltmq.compat.support.Popper.bodies;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.basaltmq.compat.metrics.Series;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Popper.Popped;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OursOnly("it relies on our quick restarts, and on when we save")
@Tag("slow")
class PopKillIT {
  private static final int ROUNDS = Integer.getInteger("kills.rounds", 3);
  private static final long SEED = Long.getLong("kills.seed", 1);
  private static final int MESSAGES_PER_ROUND = 3000;

  @RegisterExtension final Rig rig = new Rig();

  /** Those for which an acknowledgement was sent with the handle of their delivery. */
  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

  private final AtomicInteger deliveries = new AtomicInteger();

  @Test
  void nothingIsLostWhateverConsumersDoAndWheneverTheBrokerDies() {
    var random = new Random(SEED);
    Server server = rig.start(Specs.broker());
    var popper = new Popper(rig.broker(server), rig.broker(server).createTopic(4));
    popper
        .broker()
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"%s\",\"retryMaxTimes\":1000}".formatted(popper.group())))
        .ok();
    Set<String> sent = new HashSet<>();

    for (int round = 0; round < ROUNDS; round++) {
      BrokerApi broker = rig.broker(server);
      List<CompletableFuture<Void>> consumers =
          IntStream.range(0, 3)
              .mapToObj(
                  i -> consume(popper.over(rig.broker(server)), new Random(random.nextLong())))
              .toList();
      // Spread over several of the broker's saves.
      for (List<String> batch :
          Lists.partition(numbered("round" + round, MESSAGES_PER_ROUND), 100)) {
        broker.call(Requests.sendBatch(Rig.queue(popper.topic(), random.nextInt(4)), batch)).ok();
        sent.addAll(batch);
        Patience.untilAfter(System.currentTimeMillis() + random.nextInt(200));
      }
      server.kill();
      consumers.forEach(
          consumer ->
              assertThat(consumer)
                  .failsWithin(Patience.LIMIT)
                  .withThrowableThat()
                  .withCauseInstanceOf(UncheckedIOException.class));
      server.start();
    }

    Popper last = popper.over(rig.broker(server));
    int leftByTheKills = sent.size() - acknowledged.size();
    eventually(
        () -> {
          for (List<Popped> popped = last.pop(LONG_MILLIS);
              !popped.isEmpty();
              popped = last.pop(LONG_MILLIS)) {
            popped.forEach(each -> ack(last, each));
          }
          assertThat(Sets.difference(sent, acknowledged)).isEmpty();
        });
    System.out.printf(
        "%d kills, seed %d: %d sent, %d deliveries, %d left by the last kill, 0 lost%n",
        ROUNDS, SEED, sent.size(), deliveries.get(), leftByTheKills);
    assertThat(leftByTheKills).isPositive();
  }

  @Test
  void aStopKeepsHandlesAndAKillKeepsInvisibleTimes() {
    Server server = rig.start(Specs.broker());
    BrokerApi broker = rig.broker(server);
    MessageQueue queue = broker.createQueue();
    broker.sendAll(queue, numbered("m", 4));
    var popper = new Popper(broker, queue.getTopic());
    List<Popped> popped = popper.pop(LONG_MILLIS);
    popper.ack(popped.get(3));

    server.restart();
    popper = popper.over(rig.broker(server));
    popper.ack(popped.get(1));
    Popped putOff = popper.hide(popped.get(2), LONG_MILLIS);
    server.kill();
    server.start();

    popper = popper.over(rig.broker(server));
    assertThat(popper.pop(LONG_MILLIS)).isEmpty();
    popper.hide(putOff, 0);
    popper.hide(popped.get(0), 0);
    assertThat(bodies(popper.await(2, popper.request(LONG_MILLIS))))
        .containsExactlyInAnyOrder("m-0", "m-2");
  }

  @Test
  void aMillionInFlightFitASmallHeapAndAreCounted() {
    int port = Ports.reserve();
    Server server =
        rig.start(
            Specs.broker()
                .withJvmFlags("-Xmx96m")
                .with("metricsExporterType", "PROM")
                .with("metricsPromExporterPort", port));
    BrokerApi broker = rig.broker(server);
    MessageQueue queue = broker.createQueue();
    for (int batch = 0; batch < 1000; batch++) {
      broker.call(Requests.sendBatch(queue, numbered("m", 1000))).ok();
    }
    var popper = new Popper(broker, queue.getTopic());
    popper.pop(LONG_MILLIS).subList(10, 30).forEach(popper::ack);

    for (int pops = 1; pops < 1_000_000 / 32; pops++) {
      broker.call(popper.request(LONG_MILLIS)).ok();
    }

    assertThat(popper.pop(LONG_MILLIS)).isEmpty();
    eventually(
        () -> {
          Series series = Series.scrape(port);
          assertThat(series.sum("rocketmq_consumer_inflight_messages")).isEqualTo(999_980);
          assertThat(series.sum("rocketmq_consumer_lag_messages")).isEqualTo(999_980);
        });
  }

  @Test
  void aPromotedSlaveHandsOutWhatWasNotAcknowledged() {
    ServerSpec spec = Specs.broker().with("brokerRole", "SYNC_MASTER").with("inSyncReplicas", 1);
    Server master = rig.start(spec);
    Server slave = rig.start(spec.with("brokerRole", "SLAVE").with("brokerId", 1));
    BrokerApi broker = rig.broker(master);
    MessageQueue queue = broker.createQueue();
    broker.sendAll(queue, numbered("m", 3));
    var popper = new Popper(broker, queue.getTopic());
    List<Popped> popped = popper.pop(LONG_MILLIS);
    popper.ack(popped.get(0));
    BrokerApi copy = rig.broker(slave);
    eventually(() -> assertThat(copy.committed(popper.group(), queue)).hasValue(1));

    master.kill();
    slave.change(old -> spec);
    slave.restart();

    Popper successor = popper.over(rig.broker(slave));
    assertThat(bodies(successor.pop(500))).containsExactly("m-1", "m-2");
    successor.ack(popped.get(1));
    assertThat(bodies(successor.await(2, successor.request(LONG_MILLIS))))
        .containsExactly("m-1", "m-2");
  }

  private CompletableFuture<Void> consume(Popper popper, Random random) {
    return CompletableFuture.runAsync(
        () -> {
          for (int pops = 0; pops < 1_000_000; pops++) {
            for (Popped popped :
                popper.pop(popper.request(200 + random.nextInt(4000)).with("pollTime", 200))) {
              treat(popper, popped, random);
            }
          }
        },
        task -> new Thread(task, Names.unique("consumer")).start());
  }

  private void treat(Popper popper, Popped popped, Random random) {
    deliveries.incrementAndGet();
    int choice = random.nextInt(10);
    if (choice < 6) {
      ack(popper, popped);
    } else if (choice < 9) {
      Frame changed =
          popper
              .broker()
              .call(
                  popper
                      .about(RequestCode.CHANGE_MESSAGE_INVISIBLETIME, popped)
                      .with("invisibleTime", random.nextInt(4000)));
      if (choice == 8 && changed.code() == ResponseCode.SUCCESS) {
        // With the handle that is stale now, so the message is still owed.
        popper.ack(popped);
      }
    }
  }

  private void ack(Popper popper, Popped popped) {
    acknowledged.add(popped.body());
    popper.ack(popped);
  }
}
