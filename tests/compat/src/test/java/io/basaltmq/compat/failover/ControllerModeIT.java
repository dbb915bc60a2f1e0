package io.basaltmq.compat.failover;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.basaltmq.compat.failover.ReplicaSet.State;
import io.basaltmq.compat.support.Basalt;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import java.time.Duration;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
@OursOnly("Stock has no key for an address behind a relay.")
class ControllerModeIT {
  private static final Duration LONGER_THAN_AN_ELECTION = Duration.ofSeconds(5);

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void allThatIsPendingMovesWithTheMaster() {
    var set = new ReplicaSet(rig, 1, 2, Hurried.broker().with("transactionCheckMax", 1000));
    State first = set.start();
    BrokerApi old = rig.broker(first.master());
    MessageQueue queue = old.createQueue();
    MessageQueue popped = old.createQueue();
    old.send(popped, "in flight");
    var popper = new Popper(old, popped.getTopic());
    assertThat(popper.pop(Popper.LONG_MILLIS)).hasSize(1);
    old.commit("readers", popped, 1);
    BrokerApi next = rig.broker(set.replicas(first).get(0));
    eventually(() -> assertThat(next.committed("readers", popped)).hasValue(1));
    Half half = Half.send(old, "producers", queue, "committed");
    old.call(Timers.set(queue, "timer", Timers.DELAY_MS, 2_000)).ok();
    old.call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"last\",\"retryMaxTimes\":7}"))
        .ok();

    first.master().kill();
    set.awaitSuccessor(first);

    assertThat(
            next.call(Request.of(RequestCode.GET_SUBSCRIPTIONGROUP_CONFIG).with("group", "last"))
                .ok()
                .json()
                .getIntValue("retryMaxTimes"))
        .isEqualTo(7);
    Wire producer = rig.connect(set.state().master());
    producer.call(Half.heartbeat("producers")).ok();
    Half asked = Half.askedAboutIn(producer.nextRequest());
    assertThat(asked.id()).isEqualTo(half.id());
    next.call(asked.commit()).ok();
    assertThat(bodies(next.read(queue, 2))).containsExactlyInAnyOrder("committed", "timer");
    assertThat(Popper.bodies(popper.over(next).await(1, popper.request(Popper.LONG_MILLIS))))
        .containsExactly("in flight");

    next.call(
            Request.of(RequestCode.AUTH_CREATE_USER)
                .with("username", "later")
                .body("{\"username\":\"later\",\"password\":\"secret\"}"))
        .ok();
    next.send(queue, "after a new user");

    first.master().start();
    set.awaitInSync(2);
    assertThat(bodies(rig.broker(first.master()).read(queue, 3))).hasSize(3);
    rig.broker(first.master())
        .call(Request.of(RequestCode.AUTH_GET_USER).with("username", "later"))
        .ok();
    assertThat(Basalt.run(set.nameServer, Map.of(), "status", "-n", set.nameServer.address()).ok())
        .contains("in epoch 2, in sync [1, 2]");
  }

  @Test
  void aDeposedMasterAcknowledgesAndShowsNothingAndThenFollows() {
    var set = new ReplicaSet(rig, 1, 2, Specs.broker().with("slaveTimeout", 500));
    State first = set.start();
    BrokerApi old = rig.broker(first.master());
    MessageQueue queue = old.createQueue();
    old.send(queue, "before");
    // A group's first pull creates it, which a master that is cut off cannot confirm.
    assertThat(old.read(queue)).hasSize(1);
    long process = first.master().pid();

    set.isolate(first.master());
    old.call(Requests.send(queue, "cut off")).expect(ResponseCode.FLUSH_SLAVE_TIMEOUT);
    assertThat(rig.broker(set.awaitSuccessor(first).master()).send(queue, "after")).isEqualTo(1);
    old.call(Requests.send(queue, "deposed").with("properties", "KEYS\u0001deposed\u0002"))
        .expect(ResponseCode.FLUSH_SLAVE_TIMEOUT);
    old.call(
            Request.of(RequestCode.QUERY_MESSAGE)
                .with("topic", queue.getTopic())
                .with("key", "deposed")
                .with("maxNum", 1)
                .with("beginTimestamp", 0)
                .with("endTimestamp", Long.MAX_VALUE))
        .expect(ResponseCode.QUERY_NOT_FOUND);
    assertThat(bodies(old.read(queue))).containsExactly("before");

    set.mend(first.master());
    set.awaitInSync(2);
    BrokerApi replica = rig.broker(first.master());
    assertThat(bodies(replica.read(queue, 2))).containsExactly("before", "after");
    assertThat(replica.call(Requests.send(queue, "refused")).remark()).contains("slave");
    assertThat(first.master().pid()).isEqualTo(process);
  }

  @Test
  void sendsAreRefusedWhileTooFewAreInSync() {
    var set = new ReplicaSet(rig, 1, 2, Specs.broker().with("minInSyncReplicas", 2));
    State state = set.start();
    BrokerApi master = rig.broker(state.master());
    MessageQueue queue = master.createQueue();
    Server replica = set.replicas(state).get(0);

    replica.kill();
    set.await(now -> now.inSync().size() == 1);
    eventually(
        () ->
            assertThat(master.call(Requests.send(queue, "alone")).remark())
                .contains("minInSyncReplicas is 2"));
    assertThat(master.maxOffset(queue)).isZero();

    replica.start();
    eventually(() -> master.call(Requests.send(queue, "together")).ok());
  }

  @Test
  void withoutControllersTrafficGoesOnAndNobodyIsElected() {
    var set = new ReplicaSet(rig, 3, 2, Specs.broker());
    State first = set.start();
    BrokerApi master = rig.broker(first.master());
    MessageQueue queue = master.createQueue();

    set.controllers.forEach(Server::kill);
    long sent = 0;
    for (long end = System.nanoTime() + LONGER_THAN_AN_ELECTION.toNanos();
        System.nanoTime() < end;
        sent++) {
      assertThat(master.send(queue, "without")).isEqualTo(sent);
    }
    first.master().kill();
    set.controllers.get(0).start();
    Uninterruptibles.sleepUninterruptibly(LONGER_THAN_AN_ELECTION);
    assertThat(ReplicaSet.isMaster(set.replicas(first).get(0))).isFalse();

    set.controllers.get(1).start();
    assertThat(rig.broker(set.awaitSuccessor(first).master()).send(queue, "with")).isEqualTo(sent);
  }

  @Test
  void aReplicaThatIsBehindIsElectedOnlyIfTheOperatorAllowsIt() {
    var set = new ReplicaSet(rig, 1, 2, Specs.broker());
    State first = set.start();
    BrokerApi old = rig.broker(first.master());
    MessageQueue queue = old.createQueue();
    old.send(queue, "on both");
    Server behind = set.replicas(first).get(0);
    behind.stop();
    set.await(now -> now.inSync().size() == 1);
    old.send(queue, "on the master alone");
    first.master().stop();

    behind.start();
    Uninterruptibles.sleepUninterruptibly(LONGER_THAN_AN_ELECTION);
    assertThat(set.state().epoch()).isEqualTo(first.epoch());

    rig.connect(first.leader())
        .call(
            Request.of(RequestCode.UPDATE_CONTROLLER_CONFIG).body("enableElectUncleanMaster=true"))
        .ok();
    assertThat(rig.broker(set.awaitSuccessor(first).master()).send(queue, "instead")).isEqualTo(1);
    first.master().start();
    set.awaitInSync(2);
    assertThat(bodies(rig.broker(first.master()).read(queue, 2)))
        .containsExactly("on both", "instead");
    assertThat(first.master().storeDirectory().resolve("basalt-damaged")).isNotEmptyDirectory();
  }

  @Test
  void aPairConvertsWithItsDataWhicheverStartsFirst() {
    var set = new ReplicaSet(rig, 1, 2, Specs.broker());
    Server master = set.brokers.get(0);
    Server slave = set.brokers.get(1);
    master.change(spec -> spec.with("enableControllerMode", false));
    slave.change(
        spec ->
            spec.with(Map.of("enableControllerMode", false, "brokerRole", "SLAVE", "brokerId", 1)));
    master.start();
    slave.start();
    BrokerApi fixed = rig.broker(master);
    MessageQueue queue = fixed.createQueue();
    fixed.send(queue, "copied");
    BrokerApi copy = rig.broker(slave);
    eventually(() -> copy.call(Requests.pull(queue, 0)).ok());
    slave.stop();
    fixed.send(queue, "not copied");
    master.stop();

    set.brokers.forEach(broker -> broker.change(spec -> spec.with("enableControllerMode", true)));
    set.controllers.get(0).start();
    slave.start();
    master.start();
    State converted = set.awaitInSync(2);
    assertThat(converted.master()).isEqualTo(master);

    master.kill();
    BrokerApi elected = rig.broker(set.awaitSuccessor(converted).master());
    elected.send(queue, "new");
    assertThat(bodies(elected.read(queue))).containsExactly("copied", "not copied", "new");
  }

  @Test
  void anEmptiedControllerCountsOnceItHasStarted() {
    var set = new ReplicaSet(rig, 3, 2, Specs.broker());
    State first = set.start();
    MessageQueue queue = rig.broker(first.master()).createQueue();
    rig.broker(first.master()).send(queue, "before");
    Server emptied = set.controllers.get(first.leader().equals(set.controllers.get(0)) ? 1 : 0);

    emptied.kill();
    Scratch.deleteTree(emptied.home().resolve("DledgerController"));
    emptied.start();
    first.leader().kill();
    first.master().kill();

    assertThat(rig.broker(set.awaitSuccessor(first).master()).send(queue, "after")).isEqualTo(1);
  }

  @Test
  void controllersThatHaveLostTheirStoreTakeTheGroupUpAgain() {
    var set = new ReplicaSet(rig, 1, 2, Specs.broker());
    State first = set.start();
    MessageQueue queue = rig.broker(first.master()).createQueue();
    rig.broker(first.master()).send(queue, "before");

    first.leader().kill();
    Scratch.deleteTree(first.leader().home().resolve("DledgerController"));
    first.leader().start();
    set.awaitSuccessor(first);

    Server master = set.awaitInSync(2).master();
    assertThat(rig.broker(master).send(queue, "after")).isEqualTo(1);
  }
}
