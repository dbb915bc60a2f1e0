package io.basaltmq.compat.replication;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a slave does when things go wrong around it. */
class SlaveIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  @Differs("Stock's slave takes changes of topics and groups, until its next poll undoes them.")
  void itRefusesWhatItsMasterWouldUndo() {
    BrokerApi slave = rig.broker(rig.start(Pair.asSlave(Specs.broker())));

    for (Request change :
        List.of(
            Requests.createTopic("new", 1),
            Request.of(RequestCode.DELETE_TOPIC_IN_BROKER).with("topic", "old"),
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"new\"}"),
            Request.of(RequestCode.DELETE_SUBSCRIPTIONGROUP)
                .with("groupName", "old")
                .with("cleanOffset", true),
            Request.of(RequestCode.INVOKE_BROKER_TO_RESET_OFFSET),
            Request.of(RequestCode.CLONE_GROUP_OFFSET))) {
      assertThat(slave.call(change).expect(ResponseCode.SYSTEM_BUSY).remark())
          .contains("is a slave");
    }
  }

  @Test
  @Tag("slow")
  void itMovesNoConsumerThatIsAheadOfIt() {
    Pair pair = Pair.prepare(rig, Specs.broker(), "ASYNC_MASTER").start();
    BrokerApi master = rig.broker(pair.master());
    BrokerApi slave = rig.broker(pair.slave());
    MessageQueue queue = master.createQueue();
    master.sendAll(queue, numbered("m", 10));
    master.call(Requests.pull(queue, 0)).ok();
    eventually(Pair.FIRST_POLL, () -> slave.call(Requests.pull(queue, 9)).ok());
    pair.master().kill();

    Frame ahead = slave.call(Requests.pull(queue, 20)).expect(ResponseCode.PULL_RETRY_IMMEDIATELY);
    assertThat(ahead.number("nextBeginOffset")).isEqualTo(20);

    slave.call(Request.of(RequestCode.UPDATE_BROKER_CONFIG).body("offsetCheckInSlave=true")).ok();
    Frame moved = slave.call(Requests.pull(queue, 20));
    assertThat(moved.number("nextBeginOffset")).isEqualTo(10);
  }

  @Test
  @OursOnly("it reads our log")
  @Tag("slow")
  void itOutlastsAnUnwritableDiskAndAMasterThatReturnsAsAnEmptySlave() throws IOException {
    ServerSpec spec = Specs.smallSegments();
    Pair pair = Pair.prepare(rig, spec, "ASYNC_MASTER").start();
    BrokerApi master = rig.broker(pair.master());
    BrokerApi slave = rig.broker(pair.slave());
    MessageQueue queue = master.createQueue();
    Path obstacle =
        pair.slave()
            .storeDirectory()
            .resolve("commitlog/%020d".formatted(2 * Specs.SMALL_SEGMENT_BYTES));
    Path inside = Files.createDirectories(obstacle.resolve("inside"));
    List<String> sent = numbered("m", 25, 100_000);

    master.sendAll(queue, sent);

    eventually(
        () ->
            assertThat(logOf(pair.slave()))
                .containsPattern("Cannot follow the master.*" + obstacle.getFileName()));
    eventually(() -> assertThat(isFollowing(slave)).isFalse());
    Files.delete(inside);
    Files.deleteIfExists(obstacle);
    eventually(() -> assertThat(isFollowing(slave)).isTrue());
    assertThat(bodies(slave.read(queue, sent.size()))).isEqualTo(sent);

    pair.awaitInSync();
    assertThat(basaltStatus(pair.master(), spec))
        .containsPattern("Role: master of 127.0.0.1:\\d+ \\(0 bytes behind\\)");

    pair.master().kill();
    Scratch.deleteTree(pair.master().storeDirectory());
    pair.master().change(Pair::asSlave);
    pair.master().start();

    eventually(
        () ->
            assertThat(logOf(pair.slave()))
                .containsSubsequence("Is a directory", "no name server knows a master"));
    assertThat(slave.maxOffset(queue)).isEqualTo(sent.size());
  }

  private String basaltStatus(Server master, ServerSpec spec) {
    ProcessBuilder command = Product.script("basalt", Specs.QUICK_START);
    command
        .command()
        .addAll(
            List.of(
                "status",
                "-n",
                rig.sideNameServer().address(),
                "-b",
                spec.settings().get("brokerName")));
    ChildProcess process =
        rig.own(ChildProcess.start(command, master.home().resolve("status.txt")));
    assertThat(process.awaitExit()).isZero();
    return process.output();
  }

  private static boolean isFollowing(BrokerApi slave) {
    return Pair.status(slave).getJSONObject("haClientRuntimeInfo").getBooleanValue("activated");
  }

  private static String logOf(Server server) throws IOException {
    return Files.readString(server.home().resolve("logs/rocketmqlogs/broker.log"));
  }
}
