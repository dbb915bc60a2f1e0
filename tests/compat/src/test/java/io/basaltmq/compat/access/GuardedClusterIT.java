package io.basaltmq.compat.access;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.apache.rocketmq.remoting.protocol.ResponseCode.NO_PERMISSION;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.Basalt;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Expiry;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
@OursOnly("RocketMQ's name server is open, its users stay on one broker, and it has no bin/basalt.")
class GuardedClusterIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void usersOutliveTheirMarkersAndAKillAndReachANewSlave() {
    Server nameServer = rig.start(Specs.nameServer(Product.BASALT).with(Login.GUARD));
    ServerSpec spec = Login.guarded(Expiry.broker());
    Server master = rig.start(spec, nameServer);
    BrokerApi admin = Login.ROOT.on(rig, master);
    MessageQueue queue = admin.createQueue();
    Login ann = Login.create(admin);
    ann.allow(admin, "Topic:" + queue.getTopic(), "All");

    rig.nameServer(nameServer).awaitRoute(queue.getTopic());
    for (int code : List.of(100, 102, 103, 104, 205, 216, 217, 318, 319, 322, 327, 904)) {
      rig.connect(nameServer).call(Request.of(code)).expect(NO_PERMISSION);
    }
    Login.ROOT.on(rig, nameServer).call(Request.of(RequestCode.GET_NAMESRV_CONFIG)).ok();

    Expiry.deleteAllSoFar(master, admin);
    master.kill();
    master.start();
    ann.on(rig, master).call(Requests.send(queue, "after the kill")).ok();
    admin = Login.ROOT.on(rig, master);
    admin
        .call(Request.of(RequestCode.GET_SUBSCRIPTIONGROUP_CONFIG).with("group", "wire-consumer"))
        .ok();
    admin.call(Requests.commit("wire-consumer", queue, 1)).ok();

    assertThat(firstByteOfTheLog(master)).as("without a ticket").isEqualTo(-1);
    Server slave = rig.start(spec.with("brokerRole", "SLAVE").with("brokerId", 1), nameServer);
    BrokerApi onSlave = ann.on(rig, slave);
    BrokerApi slavesAdmin = Login.ROOT.on(rig, slave);
    eventually(() -> assertThat(onSlave.maxOffset(queue)).isEqualTo(1));
    // Offsets come by a signed call, not through the log.
    eventually(() -> assertThat(slavesAdmin.committed("wire-consumer", queue)).hasValue(1));

    Request delete = Request.of(RequestCode.AUTH_DELETE_USER).with("username", ann.name());
    slavesAdmin.call(delete).expect(ResponseCode.SYSTEM_BUSY);
    admin.call(delete).ok();
    eventually(
        () -> onSlave.call(Request.of(RequestCode.GET_MAX_OFFSET).on(queue)).expect(NO_PERMISSION));
  }

  private static int firstByteOfTheLog(Server master) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), master.port() + 1)) {
      socket.setSoTimeout(Patience.LIMIT_MILLIS);
      socket.getOutputStream().write(new byte[Long.BYTES]);
      return socket.getInputStream().read();
    } catch (SocketException reset) {
      return -1;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aPopNeedsItsGroupAndItsTopic() {
    Server server = rig.start(Login.guarded(Specs.broker()));
    BrokerApi admin = Login.ROOT.on(rig, server);
    MessageQueue queue = admin.createQueue();
    admin.send(queue, "m");
    Login ann = Login.create(admin);
    var popper = new Popper(ann.on(rig, server), queue.getTopic());
    ann.allow(admin, "Group:" + popper.group(), "Sub");
    popper.broker().call(popper.request(1000)).expect(NO_PERMISSION);
    ann.allow(admin, "Topic:" + popper.topic(), "Sub");

    Popper.Popped popped = popper.hide(popper.pop(Popper.LONG_MILLIS).get(0), Popper.LONG_MILLIS);

    Login.create(admin)
        .on(rig, server)
        .call(popper.about(RequestCode.ACK_MESSAGE, popped))
        .expect(NO_PERMISSION);
    popper.ack(popped);
  }

  @Test
  void basaltSignsAndABackupKeepsTheUsers() {
    Server nameServer = rig.start(Specs.nameServer(Product.BASALT));
    Server broker = rig.start(Login.guarded(Specs.smallSegments()), nameServer);
    BrokerApi admin = Login.ROOT.on(rig, broker);
    Login ann = Login.create(admin);
    ann.allow(admin, "*", "All");
    rig.nameServer(nameServer).awaitRoute(admin.createTopic(1));
    String backup = broker.home().resolve("backup").toString();
    String config = broker.configFile().toString();

    Basalt refused =
        Basalt.run(
            broker,
            Map.of(),
            "backup",
            backup,
            "-n",
            nameServer.address(),
            "--accessKey",
            ann.name(),
            "--secretKey",
            ann.password());
    assertThat(refused.status()).isNotZero();
    assertThat(refused.output()).contains("super user");
    Basalt.run(
            broker,
            Map.of("BASALT_ACCESS_KEY", "root", "BASALT_SECRET_KEY", Login.ROOT.password()),
            "backup",
            backup,
            "-n",
            nameServer.address())
        .ok();
    assertThat(
            Basalt.run(broker, Map.of(), "store", "dump", "--json", "-c", config)
                .ok()
                .lines()
                .filter(line -> line.contains("user_put")))
        .hasSize(4)
        .allSatisfy(
            line -> assertThat(line).contains("\"bodyBase64\":\"\"").doesNotContain("hush"));

    broker.stop();
    Scratch.deleteTree(broker.storeDirectory());
    Basalt.run(broker, Map.of(), "restore", backup, "-c", config).ok();
    broker.start();
    ann.on(rig, broker).createQueue();
  }

  @Test
  void aTakeoverBringsRocketMqsUsersAndAccounts() throws IOException {
    ServerSpec spec = Login.guarded(Specs.broker(Product.STOCK));
    Server server = rig.start(spec);
    BrokerApi admin = Login.ROOT.on(rig, server);
    MessageQueue open = admin.createQueue();
    MessageQueue closed = admin.createQueue();
    Login ann = Login.create(admin);
    ann.allow(admin, "Topic:" + open.getTopic().substring(0, 3) + "*", "Pub");
    ann.allow(admin, "*", "Get");
    ann.rule(
        admin,
        Map.of(
            "resource",
            "Topic:" + closed.getTopic(),
            "actions",
            List.of("All"),
            "decision",
            "Deny",
            "sourceIps",
            List.of("127.0.0.0/8")));
    Login off = Login.create(admin);
    off.allow(admin, "Topic:*", "All");
    admin
        .call(
            Request.of(RequestCode.AUTH_UPDATE_USER)
                .with("username", off.name())
                .body("{\"userStatus\":\"disable\"}"))
        .ok();
    ann.on(rig, server).send(open, "under RocketMQ");
    server.kill();
    Files.writeString(
        server.configFile().resolveSibling("plain_acl.yml"),
        """
        globalWhiteRemoteAddresses:
          - 10.10.103.*
        accounts:
          - accessKey: plain
            secretKey: 01234567
            whiteRemoteAddress:
            admin: false
            defaultTopicPerm: PUB
            topicPerms:
              - %s=SUB
        """
            .formatted(closed.getTopic()));
    Files.writeString(
        server.configFile(), "migrateAuthFromV1Enabled=true\n", StandardOpenOption.APPEND);

    String printed =
        Basalt.run(
                server,
                Map.of(),
                "migrate",
                "check",
                "--json",
                "-c",
                server.configFile().toString())
            .ok();
    JSONObject report = JSON.parseObject(printed.substring(printed.indexOf("{\"store\"")));
    assertThat(List.of(report.getIntValue("users"), report.getIntValue("policies")))
        .containsExactly(5, 3);
    server.change(
        stock -> stock.withProduct(Product.BASALT).with("migrateAuthFromV1Enabled", true));
    server.start();

    assertThat(server.output())
        .contains("Not carried over: the white addresses [10.10.103.*]")
        .doesNotContain("hush", "01234567");
    Server slave =
        rig.start(spec.withProduct(Product.BASALT).with("brokerRole", "SLAVE").with("brokerId", 1));
    for (Login login : List.of(ann, new Login("plain", "01234567"))) {
      login.on(rig, server).call(Requests.send(open, "allowed")).ok();
      assertThat(
              login
                  .on(rig, server)
                  .call(Requests.send(closed, "denied"))
                  .expect(NO_PERMISSION)
                  .remark())
          .contains(closed.getTopic());
    }
    off.on(rig, server).call(Requests.send(open, "disabled")).expect(NO_PERMISSION);
    BrokerApi onSlave = ann.on(rig, slave);
    eventually(() -> assertThat(onSlave.maxOffset(open)).isEqualTo(3));
  }
}
