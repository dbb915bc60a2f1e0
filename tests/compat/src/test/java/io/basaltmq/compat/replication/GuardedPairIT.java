package io.basaltmq.compat.replication;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.apache.rocketmq.remoting.protocol.ResponseCode.NO_PERMISSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.fastjson.JSONObject;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who gets the log of a master that has authentication on. */
@Tag("slow")
@OursOnly("RocketMQ's replication port is open.")
class GuardedPairIT {
  private static final int TICKET = 20_036;

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void ourSlaveFollowsAndNoOtherProcessOnItsHost() throws IOException {
    Pair pair = Pair.prepare(rig, Login.guarded(Specs.broker()), "ASYNC_MASTER");
    pair.master().start();
    pair.slave().start();
    BrokerApi master = assertFollows(pair.master(), pair.slave());

    assertGetsNothing(pair.master(), new byte[Long.BYTES]);
    assertGetsNothing(pair.master(), showing(new byte[16]));
    Login ann = Login.create(master);
    ann.allow(master, "*", "All");
    ann.on(rig, pair.master()).call(Request.of(TICKET)).expect(NO_PERMISSION);

    byte[] words = showing(master.call(Request.of(TICKET)).ok().command().getBody());
    FakeSlave holder = rig.own(new FakeSlave(pair.master()));
    holder.write(words);
    holder.readUntil("copied");
    assertGetsNothing(pair.master(), words);
  }

  @Test
  void soDoesAReplicaInControllerMode() throws IOException {
    Server controller =
        rig.prepare(Specs.controller().with(Login.GUARD).with("controllerDLegerSelfId", "n0"));
    controller.change(spec -> spec.with("controllerDLegerPeers", "n0-" + controller.address()));
    controller.start();
    ServerSpec spec =
        Login.guarded(Specs.broker())
            .with("enableControllerMode", true)
            .with("controllerAddr", controller.address());
    Server master = rig.start(spec);
    BrokerApi admin = Login.ROOT.on(rig, master);
    eventually(() -> assertThat(Pair.status(admin).getBooleanValue("master")).isTrue());

    assertFollows(master, rig.start(spec));

    long learnerOfFirstEpoch = ~(1L << Integer.SIZE);
    assertGetsNothing(
        master, Bytes.concat(Longs.toByteArray(learnerOfFirstEpoch), new byte[Long.BYTES]));
  }

  @Test
  void rocketMqsSlaveFollowsFromAHostThatIsNamed() {
    ServerSpec spec = Login.guarded(Specs.broker()).with("basaltTrustedSlaves", "127.0.0.1");
    Pair pair = Pair.prepare(rig, spec, "ASYNC_MASTER");
    pair.slave().change(ours -> ours.withProduct(Product.STOCK));
    pair.master().start();
    pair.slave().start();

    BrokerApi master = Login.ROOT.on(rig, pair.master());
    master.send(master.createQueue(), "copied");
    eventually(
        () ->
            assertThat(Pair.status(master).getJSONArray("haConnectionInfo"))
                .anyMatch(link -> ((JSONObject) link).getLongValue("diff") == 0));
  }

  private BrokerApi assertFollows(Server master, Server slave) {
    BrokerApi admin = Login.ROOT.on(rig, master);
    MessageQueue queue = admin.createQueue();
    admin.send(queue, "copied");
    BrokerApi onSlave = Login.ROOT.on(rig, slave);
    eventually(() -> assertThat(onSlave.maxOffset(queue)).isEqualTo(1));
    return admin;
  }

  /** The mark, the ticket, and the wish for the whole log. */
  private static byte[] showing(byte[] ticket) {
    return Bytes.concat(Longs.toByteArray(Long.MIN_VALUE), ticket, new byte[Long.BYTES]);
  }

  private void assertGetsNothing(Server master, byte[] words) throws IOException {
    FakeSlave stranger = rig.own(new FakeSlave(master));
    stranger.write(words);
    assertThatThrownBy(stranger::read).isInstanceOfAny(EOFException.class, SocketException.class);
  }
}
