package io.basaltmq.compat.tls;

import static io.basaltmq.compat.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.HexFormat;
import java.util.List;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The address that is claimed is one of those kept for documentation. Nothing is sent to it. */
class ProxyProtocolIT {
  static final byte[] BINARY =
      HexFormat.of().parseHex("0d0a0d0a000d0a515549540a2111000cc0000207c00002010fa02a9f");
  private static final byte[] TEXT =
      "PROXY TCP4 192.0.2.7 192.0.2.1 4000 10911\r\n".getBytes(US_ASCII);
  private static final String CLAIMED = "192.0.2.7:4000";
  private static final int CONSUMER_CONNECTIONS = 203;

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void connectionsAreListedUnderTheClaimedAddress() {
    Server broker = rig.start(behindBalancer(Specs.broker()));
    for (byte[] prefix : List.of(TEXT, BINARY)) {
      Wire wire = rig.connect(broker);
      wire.write(prefix);
      assertListedAsClaimed(wire);
    }
    assertThat(rig.broker(broker).createTopic(1)).as("made without a prefix").isNotEmpty();
  }

  @Test
  @Tag("slow")
  @Differs("stock's born host is the balancer")
  void aMessageIsBornAtTheClaimedAddress() {
    Wire wire = rig.connect(rig.start(behindBalancer(Specs.broker())));
    wire.write(TEXT);
    var broker = new BrokerApi(wire);
    MessageQueue queue = broker.createQueue();
    broker.send(queue, "hello");
    assertThat(broker.read(queue, 1).get(0).getBornHost()).hasToString("/" + CLAIMED);
  }

  @Test
  @Differs("stock believes a prefix from anyone")
  void aPrefixIsRefusedUnlessItIsTurnedOn() {
    for (byte[] prefix : List.of(TEXT, BINARY)) {
      Wire wire = rig.connect();
      wire.write(prefix);
      assertThat(wire.readUnlessClosed()).isEmpty();
    }
    // The log's rate is limited, and other tests share this broker.
    eventually(
        () -> {
          rig.connect().write(TEXT);
          assertThat(ServerLogs.ofBroker(rig.cluster().broker()))
              .contains("basaltProxyProtocol is off");
        });
  }

  static void assertListedAsClaimed(Wire wire) {
    String group = Names.unique("group");
    wire.call(new Heartbeat("client", group, "topic").full()).ok();
    assertThat(wire.call(Request.of(CONSUMER_CONNECTIONS).with("consumerGroup", group)).ok().text())
        .contains(CLAIMED);
  }

  /** The claimed address is a public one, and these tests administer from it. */
  static ServerSpec behindBalancer(ServerSpec spec) {
    return spec.with("basaltProxyProtocol", true).with("basaltTrustedNetworks", "192.0.2.7");
  }
}
