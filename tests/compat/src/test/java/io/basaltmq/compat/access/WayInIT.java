package io.basaltmq.compat.access;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.apache.rocketmq.remoting.protocol.ResponseCode.NO_PERMISSION;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.List;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A peer's address is made up by a PROXY prefix. Every socket is on loopback. */
@Tag("slow")
@OursOnly("RocketMQ lets any address do anything.")
class WayInIT {
  private static final String PRIVATE = "10.1.2.3";
  private static final String PUBLIC = "192.0.2.7";
  private static final String TRUSTED = "198.51.100.7";
  private static final int BACKUP_STATE = 20_031;

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aBrokerWithoutAuthenticationGoesByAddress() {
    Server broker = rig.start(behindBalancer(Specs.broker()));
    BrokerApi local = rig.broker(broker);
    MessageQueue queue = local.createQueue();
    Request plant =
        Request.of(RequestCode.AUTH_CREATE_USER)
            .with("username", "planted")
            .body("{\"password\":\"hush\",\"userType\":\"Super\"}");

    for (String address : List.of(PRIVATE, TRUSTED, "127.0.0.1")) {
      Wire peer = from(address, broker);
      for (Request request : List.of(plant, Request.of(BACKUP_STATE))) {
        assertThat(peer.call(request).expect(NO_PERMISSION).remark()).contains("loopback");
      }
      peer.call(Requests.createTopic(Names.unique("topic"), 1)).ok();
    }
    for (String setting :
        List.of(
            "authenticationEnabled=true",
            "aclEnable=true",
            "migrateAuthFromV1Enabled=true",
            "initAuthenticationUser={\"username\":\"a\",\"password\":\"b\"}",
            "innerClientAuthenticationCredentials={\"accessKey\":\"a\",\"secretKey\":\"b\"}",
            "rocketmqHome=/tmp",
            "basaltTrustedNetworks=0.0.0.0/0",
            "basaltTrustedSlaves=0.0.0.0/0")) {
      local.call(Request.of(RequestCode.UPDATE_BROKER_CONFIG).body(setting)).expect(NO_PERMISSION);
    }

    Wire stranger = from(PUBLIC, broker);
    assertIsKeptOut(stranger, Requests.deleteTopic(queue.getTopic()));
    stranger.call(Requests.send(queue, "sent")).ok();
    stranger.call(Requests.pull(queue, 0)).ok();

    local.call(Request.of(BACKUP_STATE)).ok();
    local.call(plant).ok();
    broker.change(spec -> spec.with(Login.GUARD));
    broker.restart();
    assertThat(broker.output()).contains("that the config does not name: planted.");
  }

  @Test
  void aPublicPeerReadsRoutesAndChangesNone() {
    Server nameServer = rig.start(behindBalancer(Specs.nameServer(Product.BASALT)));
    Wire stranger = from(PUBLIC, nameServer);

    assertIsKeptOut(stranger, Request.of(RequestCode.REGISTER_BROKER));
    assertIsKeptOut(stranger, Request.of(RequestCode.GET_NAMESRV_CONFIG));
    stranger.call(Request.of(RequestCode.GET_BROKER_CLUSTER_INFO)).ok();
    from(TRUSTED, nameServer).call(Request.of(RequestCode.GET_NAMESRV_CONFIG)).ok();
  }

  @Test
  void norDoesItReachAController() {
    Server controller =
        rig.prepare(behindBalancer(Specs.controller()).with("controllerDLegerSelfId", "n0"));
    controller.change(spec -> spec.with("controllerDLegerPeers", "n0-" + controller.address()));
    controller.start();

    assertIsKeptOut(from(PUBLIC, controller), Request.of(RequestCode.GET_CONTROLLER_CONFIG));
    from(PRIVATE, controller).call(Request.of(RequestCode.GET_CONTROLLER_CONFIG)).ok();
  }

  private static ServerSpec behindBalancer(ServerSpec spec) {
    return spec.with("basaltProxyProtocol", true).with("basaltTrustedNetworks", "198.51.100.0/24");
  }

  private Wire from(String address, Server server) {
    Wire wire = rig.connect(server);
    wire.write("PROXY TCP4 %s 192.0.2.1 4000 10911\r\n".formatted(address).getBytes(US_ASCII));
    return wire;
  }

  private static void assertIsKeptOut(Wire peer, Request request) {
    assertThat(peer.call(request).expect(NO_PERMISSION).remark())
        .contains(PUBLIC, "basaltTrustedNetworks");
  }
}
