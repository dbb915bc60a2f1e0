package io.basaltmq.compat.replication;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.compat.workload.Trial;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class PairIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  @Differs("Stock's slave begins at the last segment, and polls for tables once a minute.")
  void aNewSlaveGetsAllThatItsMasterStillHas() {
    Pair pair = Pair.prepare(rig, Trial.broker(), "ASYNC_MASTER");
    pair.master().start();
    BrokerApi master = rig.broker(pair.master());
    MessageQueue idle = master.createQueue();
    MessageQueue busy = master.createQueue();
    master
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"old\",\"retryMaxTimes\":3}"))
        .ok();
    master.sendAll(idle, numbered("expired", 3));
    master.call(Timers.set(idle, "next hour", Timers.DELAY_SEC, 3600)).ok();
    master.sendAll(busy, numbered("filler", 35, 100_000));
    Path first = pair.master().storeDirectory().resolve("commitlog/" + "0".repeat(20));
    assertThat(first.toFile().setLastModified(1)).isTrue();
    eventually(() -> assertThat(first).doesNotExist());
    master.commit("old", busy, 20);

    pair.slave().start();

    BrokerApi slave = rig.broker(pair.slave());
    eventually(() -> assertThat(slave.committed("old", busy)).hasValue(20));
    eventually(() -> assertThat(bodies(slave.read(busy))).isEqualTo(bodies(master.read(busy))));
    assertThat(slave.minOffset(busy)).isPositive().isEqualTo(master.minOffset(busy));
    assertThat(slave.minOffset(idle)).isEqualTo(3);
    assertThat(
            slave
                .call(Request.of(RequestCode.GET_SUBSCRIPTIONGROUP_CONFIG).with("group", "old"))
                .ok()
                .json()
                .getIntValue("retryMaxTimes"))
        .isEqualTo(3);
    assertThat(Timers.pendingIn(slave)).isEqualTo(1);

    // A topic that is created anew reaches the slave as a new one.
    master.call(Request.of(RequestCode.DELETE_TOPIC_IN_BROKER).with("topic", busy.getTopic())).ok();
    master.call(Requests.createTopic(busy.getTopic(), 1)).ok();
    master.send(busy, "reborn");
    eventually(() -> assertThat(bodies(slave.read(busy))).containsExactly("reborn"));

    // The master's retention is the slave's too.
    String second = "commitlog/%020d".formatted(Specs.SMALL_SEGMENT_BYTES);
    assertThat(pair.slave().storeDirectory().resolve(second)).exists();
    assertThat(pair.master().storeDirectory().resolve(second).toFile().setLastModified(1)).isTrue();
    eventually(() -> assertThat(pair.slave().storeDirectory().resolve(second)).doesNotExist());
  }

  @Test
  void aSlaveServesPullsAndRefusesSends() {
    Pair pair = Pair.prepare(rig, Specs.broker().with("inSyncReplicas", 2), "SYNC_MASTER");
    pair.master().start();
    BrokerApi master = rig.broker(pair.master());
    MessageQueue queue = master.createQueue();
    pair.slave().start();
    pair.awaitInSync();
    BrokerApi slave = rig.broker(pair.slave());
    eventually(
        Pair.FIRST_POLL,
        () -> slave.call(Requests.pull(queue, 0)).expect(ResponseCode.PULL_NOT_FOUND));

    Frame sent = master.call(Requests.send(queue, "one")).ok();

    assertThat(slave.read(queue, 1))
        .singleElement()
        .satisfies(copy -> assertThat(copy.getCommitLogOffset()).isEqualTo(sent.logOffset()));
    slave.call(Requests.send(queue, "two")).expect(ResponseCode.SYSTEM_BUSY);
    assertThat(Pair.status(master).getIntValue("inSyncSlaveNums")).isEqualTo(1);
    JSONObject link = Pair.status(slave).getJSONObject("haClientRuntimeInfo");
    assertThat(link.getString("masterAddr")).isEqualTo(Ports.address(pair.master().port() + 1));
    assertThat(link.getLongValue("maxOffset"))
        .isEqualTo(Pair.status(master).getLongValue("masterCommitLogMaxOffset"));
  }

  @Test
  @Differs("Without slaveReadEnable, stock's slave refuses pulls even when its master is gone.")
  void consumersGoOnFromTheSlaveWhenTheMasterIsGone() throws Exception {
    Server nameServer = rig.start(Specs.nameServer(Specs.UNDER_TEST));
    Pair pair = Pair.prepare(rig, Hurried.broker(), "SYNC_MASTER", nameServer);
    pair.slave().change(spec -> spec.with("slaveReadEnable", false));
    pair.slave().start();
    pair.master().start();
    pair.awaitInSync();
    BrokerApi master = rig.broker(pair.master());
    BrokerApi slave = rig.broker(pair.slave());
    MessageQueue queue = master.createQueue();
    master.sendAll(queue, numbered("m", 5));
    master.commit("readers", queue, 2);
    eventually(() -> assertThat(slave.committed("readers", queue)).hasValue(2));
    slave.call(Requests.pull(queue, 0)).expect(ResponseCode.SYSTEM_BUSY);
    long dueAt = System.currentTimeMillis() + 2000;
    master.call(Timers.set(queue, "timer", Timers.DELIVER_MS, dueAt)).ok();

    pair.master().kill();

    var inbox = new Inbox();
    rig.clients(nameServer).pushConsumer("readers", queue.getTopic(), "*", inbox);
    inbox.awaitExactly(numbered("m", 5).subList(2, 5));
    Patience.untilAfter(dueAt + 1000);
    assertThat(Timers.pendingIn(slave)).isEqualTo(1);
    assertThat(slave.maxOffset(queue)).isEqualTo(5);

    Pair promoted = pair.promote("ASYNC_MASTER");
    assertThat(bodies(rig.broker(promoted.master()).read(queue, 6))).endsWith("timer");
  }

  @Test
  @Differs("Stock's slave runs on with a log that has diverged.")
  void aSlaveThatHasDivergedSaysSoAndStops() throws IOException {
    Pair pair = Pair.prepare(rig, Specs.broker(), "ASYNC_MASTER").start();
    BrokerApi old = rig.broker(pair.master());
    MessageQueue queue = old.createQueue();
    old.send(queue, "on both");
    pair.awaitInSync();
    pair.slave().stop();
    old.send(queue, "only on the old master");
    pair.master().stop();
    Pair swapped = pair.promote("ASYNC_MASTER");
    Path segment = swapped.slave().storeDirectory().resolve("commitlog/" + "0".repeat(20));
    byte[] before = Files.readAllBytes(segment);

    assertStops(swapped.slave(), "has diverged", "it ends at offset");
    rig.broker(swapped.master()).sendAll(queue, numbered("only on the new master", 5));
    assertStops(swapped.slave(), "has diverged", "they differ at offset");

    assertThat(Arrays.mismatch(Files.readAllBytes(segment), before)).isEqualTo(-1);
  }

  private static void assertStops(Server slave, String... words) {
    ChildProcess process = slave.launch();
    assertThat(process.awaitExit()).isNotZero();
    assertThat(process.output()).contains(words).doesNotContain("\tat ");
  }
}
