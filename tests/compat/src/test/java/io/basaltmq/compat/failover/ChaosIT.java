package io.basaltmq.compat.failover;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.basaltmq.compat.failover.ReplicaSet.State;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Server;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
@OursOnly(
    "Stock repeats timers and commits after a failover, and has no key for an address behind a relay.")
class ChaosIT {
  private enum Fault {
    KILL,
    PAUSE,
    PARTITION
  }

  private static final int FAILOVERS = Integer.getInteger("chaos.failovers", 6);
  private static final long SEED = Long.getLong("chaos.seed", 1);

  @RegisterExtension final Rig rig = new Rig();
  private final Random random = new Random(SEED);
  private final Map<String, Integer> faults = new TreeMap<>();
  private final List<String> topics = new ArrayList<>();
  private ReplicaSet set;

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void nothingIsLostDoubledOrTakenBack() throws MQClientException {
    set =
        new ReplicaSet(
            rig, 3, 3, Hurried.of(Specs.smallSegments()).with("transactionCheckMax", 100_000));
    String topic = rig.broker(set.start().master()).createTopic(Load.QUEUES);
    var history = new History();
    var load = new Load(rig, set, topic, history);

    for (int failovers = 0; failovers < FAILOVERS; ) {
      // Not always all, so that a fault also meets a replica that is catching up.
      State state = set.awaitInSync(2 + random.nextInt(2));
      rest(1_000);
      failovers += strike(state) ? 1 : 0;
    }
    set.awaitInSync(3);
    load.stopSending();
    eventually(() -> assertThat(history.isAllDelivered()).isTrue());

    State last = set.awaitInSync(3);
    System.out.printf("Seed %d, %d epochs, %s: %s%n", SEED, last.epoch(), faults, history);
    history.assertHasEveryKind();
    for (Server broker : set.brokers) {
      BrokerApi api = rig.broker(broker);
      eventually(
          () ->
              assertThat(history.faults(readAll(api, topic)))
                  .as("at %s", broker.address())
                  .isEmpty());
      topics.forEach(
          name -> api.call(Request.of(RequestCode.GET_TOPIC_CONFIG).with("topic", name)).ok());
      assertThat(ServerLogs.errorsOfBroker(broker)).isEmpty();
    }
  }

  /** Says whether it was the master that was struck. */
  private boolean strike(State state) {
    createTopic(state.master());
    Deque<Runnable> cures = new ArrayDeque<>();
    int choice = random.nextInt(10);
    boolean atMaster = choice < 7;
    if (choice == 0 || choice == 7) {
      cures.push(afflict("controller leader", state.leader()));
    }
    if (atMaster) {
      cures.push(afflict("master", state.master()));
      // Under load the master may have been left alone in the set, and then none can follow it.
      set.await(now -> now.epoch() > state.epoch() || now.inSync().size() == 1);
      rest(1_000);
    } else {
      if (choice > 7) {
        cures.push(afflict("replica", set.replicas(state).get(random.nextInt(2))));
      }
      rest(4_000);
    }
    cures.forEach(Runnable::run);
    return atMaster && set.state().epoch() > state.epoch();
  }

  /** Just before the fault, which it must outlive. */
  private void createTopic(Server master) {
    String name = Names.unique("topic");
    ReplicaSet.tryCall(master, Requests.createTopic(name, 1))
        .filter(reply -> reply.code() == ResponseCode.SUCCESS)
        .ifPresent(reply -> topics.add(name));
  }

  /** Gives the cure. */
  private Runnable afflict(String part, Server victim) {
    Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
    faults.merge(fault + " " + part, 1, Integer::sum);
    return switch (fault) {
      case KILL -> {
        assertThat(victim.process().isAlive()).as(victim.output()).isTrue();
        victim.kill();
        yield victim::start;
      }
      case PAUSE -> {
        victim.process().pause();
        yield victim.process()::resume;
      }
      case PARTITION -> {
        set.isolate(victim);
        yield () -> set.mend(victim);
      }
    };
  }

  private void rest(int millisMax) {
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(millisMax)));
  }

  private static List<MessageExt> readAll(BrokerApi broker, String topic) {
    return IntStream.range(0, Load.QUEUES)
        .mapToObj(id -> broker.read(Rig.queue(topic, id)))
        .flatMap(List::stream)
        .toList();
  }
}
