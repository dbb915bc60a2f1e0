package io.basaltmq.compat.replication;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Expiry;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.ServerSpec;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
@OursOnly("it runs both products")
class MixedPairIT {

  @RegisterExtension final Rig rig = new Rig();
  private final String name = Names.unique("broker");

  @Test
  @Timeout(value = 4, unit = TimeUnit.MINUTES)
  void aStockSlaveFollowsOurMasterAndLosesNothingWhenPromoted() {
    var pair =
        new Pair(
            rig,
            rig.start(spec(Product.BASALT).with("brokerRole", "SYNC_MASTER")),
            rig.prepare(
                Pair.asSlave(spec(Product.STOCK))
                    .with("timerPrecisionMs", 1000)
                    .with("slaveReadEnable", true)));
    pair.slave().start();
    pair.awaitInSync();
    BrokerApi master = rig.broker(pair.master());
    MessageQueue plain = master.createQueue();
    MessageQueue timed = master.createQueue();
    MessageQueue decided = master.createQueue();
    List<String> sent = numbered("m", 25, 100_000);
    master.sendAll(plain, sent);
    putGroup(master, plain);
    String producers = Names.unique("producers");
    master.call(Half.send(master, producers, decided, "committed").commit()).ok();
    master.call(Half.send(master, producers, decided, "rolled back").rollback()).ok();
    Half open = Half.send(master, producers, decided, "open");
    Half committedLater = Half.send(master, producers, decided, "committed later");
    Half rolledBackLater = Half.send(master, producers, decided, "rolled back later");
    master.call(committedLater.commit()).ok();
    master.call(rolledBackLater.rollback()).ok();
    master.call(Timers.set(timed, "fired", Timers.DELAY_MS, 500)).ok();
    master.call(Timers.set(timed, "fired by level", Timers.LEVEL, Hurried.LEVEL_OF_1_S)).ok();
    recall(master, timed, Timers.set(timed, "recalled, and past", Timers.DELAY_SEC, 20));

    BrokerApi slave = rig.broker(pair.slave());
    eventually(Pair.FIRST_POLL, () -> assertThat(slave.committed("readers", plain)).hasValue(20));
    eventually(() -> assertHasGroup(slave));
    assertThat(bodies(slave.read(plain, sent.size()))).isEqualTo(sent);
    eventually(() -> assertThat(timerCheckpointOf(slave)).isPositive());
    master.call(Timers.set(timed, "pending", Timers.DELAY_SEC, 5)).ok();
    master
        .call(Timers.set(timed, "pending by level", Timers.LEVEL, Hurried.LAST_LEVEL_OF_2_S))
        .ok();
    recall(master, timed, Timers.set(timed, "recalled", Timers.DELAY_SEC, 5));
    long allDueAt = System.currentTimeMillis() + 5000;
    pair.master().kill();
    BrokerApi promoted = rig.broker(pair.promote("ASYNC_MASTER").master());

    assertThat(bodies(promoted.read(plain))).isEqualTo(sent);
    assertThat(promoted.committed("readers", plain)).hasValue(20);
    assertHasGroup(promoted);
    // Stock cannot read our recall, so it delivers such a timer unless its time has passed.
    assertThat(Timers.deliveredBy(promoted, timed, allDueAt + 2000))
        .containsExactlyInAnyOrder(
            "fired", "fired by level", "pending", "pending by level", "recalled");

    // Nor our verdicts, so it asks about all from the oldest open transaction on.
    Wire producer = rig.connect(pair.slave());
    producer.call(Half.heartbeat(producers)).ok();
    Map<String, Half> asked = new HashMap<>();
    for (int checks = 0; checks < 9; checks++) {
      Half half = Half.askedAboutIn(producer.nextRequest());
      asked.put(half.id(), half);
    }
    assertThat(asked).containsOnlyKeys(open.id(), committedLater.id(), rolledBackLater.id());
    promoted.call(asked.get(rolledBackLater.id()).rollback()).ok();
    promoted.call(asked.get(open.id()).commit()).ok();
    promoted.call(asked.get(committedLater.id()).commit()).ok();
    assertThat(bodies(promoted.read(decided, 4)))
        .containsExactly("committed", "committed later", "open", "committed later");
  }

  @Test
  void ourSlaveFollowsAStockMasterFromItsFirstSegment() {
    var pair =
        new Pair(
            rig,
            rig.start(spec(Product.STOCK)),
            rig.prepare(
                Pair.asSlave(spec(Product.BASALT))
                    .with("slaveReadEnable", true)
                    .with("fileReservedTime", 1)
                    .with("deleteWhen", Expiry.EVERY_HOUR)
                    .with("cleanResourceInterval", 100)));
    BrokerApi master = rig.broker(pair.master());
    MessageQueue queue = master.createQueue();
    MessageQueue other = master.createQueue();
    master.call(Timers.set(other, "fired", Timers.DELAY_MS, 1000)).ok();
    master.call(Timers.set(other, "fired by level", Timers.LEVEL, Hurried.LEVEL_OF_1_S)).ok();
    master.call(Timers.set(other, "pending", Timers.DELAY_SEC, 3600)).ok();
    master.call(Half.send(master, "producers", other, "committed").commit()).ok();
    Half.send(master, "producers", other, "open");
    List<String> sent = numbered("m", 35, 100_000);
    master.sendAll(queue, sent);
    master.awaitEnd(other, 3);
    putGroup(master, queue);

    pair.slave().start();

    BrokerApi slave = rig.broker(pair.slave());
    eventually(() -> assertThat(slave.committed("readers", queue)).hasValue(20));
    assertHasGroup(slave);
    assertThat(bodies(slave.read(queue, sent.size()))).isEqualTo(sent);
    assertThat(bodies(slave.read(other, 3)))
        .containsExactlyInAnyOrder("fired", "fired by level", "committed");

    pair.slave().kill();
    master.call(Requests.sendBatch(queue, List.of("while", "away"))).ok();
    MessageQueue added = master.createQueue();
    master.send(added, "in a new topic");
    pair.slave().start();

    BrokerApi restarted = rig.broker(pair.slave());
    assertThat(bodies(restarted.read(queue, sent.size() + 2)))
        .isEqualTo(bodies(master.read(queue, sent.size() + 2)));
    eventually(() -> assertThat(bodies(restarted.read(added))).containsExactly("in a new topic"));

    String first = "commitlog/" + "0".repeat(20);
    assertThat(pair.slave().storeDirectory().resolve(first).toFile().setLastModified(1)).isTrue();
    eventually(() -> assertThat(pair.slave().storeDirectory().resolve(first)).doesNotExist());
    assertThat(pair.master().storeDirectory().resolve(first)).exists();
    long oldest = restarted.minOffset(queue);
    assertThat(oldest).isPositive();

    pair.slave().restart();
    master.send(queue, "after the expiry");
    BrokerApi expired = rig.broker(pair.slave());
    assertThat(bodies(expired.read(queue, sent.size() + 3)))
        .startsWith(sent.get((int) oldest))
        .endsWith("after the expiry");
  }

  private ServerSpec spec(Product product) {
    return Hurried.of(Specs.smallSegments(product))
        .with("brokerName", name)
        .with("transactionCheckMax", 1_000_000)
        .with("haSendHeartbeatInterval", 500);
  }

  private static void putGroup(BrokerApi master, MessageQueue queue) {
    master
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"readers\",\"retryMaxTimes\":3}"))
        .ok();
    master.call(Requests.commit("readers", queue, 20)).ok();
  }

  private static void assertHasGroup(BrokerApi broker) {
    Request query = Request.of(RequestCode.GET_SUBSCRIPTIONGROUP_CONFIG).with("group", "readers");
    assertThat(broker.call(query).ok().json().getIntValue("retryMaxTimes")).isEqualTo(3);
  }

  private static void recall(BrokerApi master, MessageQueue queue, Request timer) {
    master.call(Timers.recall(queue, master.call(timer).ok().field("recallHandle"))).ok();
  }

  /** How many of its master's timers a stock slave has been told of. */
  private static long timerCheckpointOf(BrokerApi slave) {
    return ByteBuffer.wrap(slave.call(Request.of(RequestCode.GET_TIMER_CHECK_POINT)).ok().body())
        .getLong(3 * Long.BYTES);
  }
}
