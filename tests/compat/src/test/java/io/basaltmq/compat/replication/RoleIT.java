package io.basaltmq.compat.replication;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Stopwatch;
import com.google.common.net.InetAddresses;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How a broker takes up its role, and lays it down. */
@Tag("slow")
class RoleIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  @Differs("Stock's replication port listens on every interface.")
  void theReplicationPortObeysBindAddress() throws IOException {
    Server master = rig.start(Specs.broker());

    new Socket(InetAddresses.forString(Ports.LOOPBACK), master.port() + 1).close();
    assertThatThrownBy(
            () -> new Socket(InetAddresses.forString("127.0.0.2"), master.port() + 1).close())
        .isInstanceOf(ConnectException.class);
  }

  @Test
  @OursOnly("the wording is ours")
  void aTakenPortIsSaidInOneLine() throws IOException {
    Server master = rig.prepare(Specs.broker());
    rig.own(new ServerSocket(master.port() + 1, 1, InetAddress.getLoopbackAddress()));

    assertRefused(
        master, "cannot listen for slaves on " + Ports.address(master.port() + 1), "haListenPort");
  }

  @Test
  @OursOnly("the wording is ours")
  void aSlaveWithAMastersIdIsSaidInOneLine() {
    assertRefused(
        rig.prepare(Specs.broker().with("brokerRole", "SLAVE")),
        "brokerRole=SLAVE needs a brokerId");
  }

  @Test
  void aConsumerThatIsFarBehindIsSentToTheSlaveOnlyUnderSlaveReadEnable() {
    BrokerApi master =
        rig.broker(rig.start(Specs.broker().with("accessMessageInMemoryMaxRatio", 0)));
    MessageQueue queue = master.createQueue();
    master.sendAll(queue, numbered("m", 40));
    assertThat(suggestedAfter(master, queue, 0)).isZero();

    master.call(Request.of(RequestCode.UPDATE_BROKER_CONFIG).body("slaveReadEnable=true")).ok();

    assertThat(suggestedAfter(master, queue, 0)).isEqualTo(1);
    assertThat(suggestedAfter(master, queue, 40)).isZero();
  }

  @Test
  @OursOnly("it times our stop")
  void whatWaitsForASlaveDoesNotHoldUpTheStop() throws IOException {
    Server master =
        rig.start(
            Specs.broker()
                .with("brokerRole", "SYNC_MASTER")
                .with("slaveTimeout", 600_000)
                .with("haHousekeepingInterval", 600_000));
    BrokerApi broker = rig.broker(master);
    MessageQueue queue = broker.createQueue();
    FakeSlave silent = rig.own(new FakeSlave(master));
    silent.report(0);
    silent.read();
    broker.wire().send(Timers.set(queue, "timer", Timers.DELAY_MS, 100));
    rig.connect(master).send(Requests.createTopic("unconfirmed", 1));
    silent.readUntil("unconfirmed");
    broker.awaitEnd(queue, 1);

    Stopwatch stopping = Stopwatch.createStarted();
    assertThat(master.stop()).isEqualTo(143);

    assertThat(stopping.elapsed()).isLessThan(Duration.ofSeconds(10));
    assertThat(master.output()).doesNotContain("\tat ");
  }

  @Test
  @Differs("Stock tells a slave that a timer has fired before the slave has the delivery.")
  void aSlaveHearsOnlyOfProgressThatItHasCopied() throws IOException {
    Server master = rig.start(Specs.broker());
    BrokerApi broker = rig.broker(master);
    MessageQueue queue = broker.createQueue();
    FakeSlave slave = rig.own(new FakeSlave(master));
    slave.report(0);
    broker.call(Timers.set(queue, "timer", Timers.DELAY_MS, 100)).ok();
    broker.awaitEnd(queue, 1);
    broker.call(Half.send(broker, "producers", queue, "half").commit()).ok();
    broker.send(queue, "the last record");
    Request checkpoint = Request.of(RequestCode.GET_TIMER_CHECK_POINT);
    Request offsets = Request.of(RequestCode.GET_ALL_CONSUMER_OFFSET);

    broker.call(checkpoint).expect(ResponseCode.SYSTEM_BUSY);
    assertThat(broker.call(offsets).ok().text()).doesNotContain("CID_RMQ_SYS_TRANS");

    slave.report(slave.readUntil("the last record"));

    eventually(
        () ->
            assertThat(ByteBuffer.wrap(broker.call(checkpoint).ok().body()).getLong(3 * Long.BYTES))
                .isEqualTo(1));
    eventually(
        () ->
            assertThat(broker.call(offsets).ok().text())
                .containsPattern("CID_RMQ_SYS_TRANS\":\\{\"?0\"?:1}"));
  }

  private static long suggestedAfter(BrokerApi broker, MessageQueue queue, long offset) {
    return broker.call(Requests.pull(queue, offset)).number("suggestWhichBrokerId");
  }

  private static void assertRefused(Server broker, String... words) {
    ChildProcess process = broker.launch();
    assertThat(process.awaitExit()).isEqualTo(1);
    assertThat(process.output().lines().toList()).singleElement().asString().contains(words);
  }
}
