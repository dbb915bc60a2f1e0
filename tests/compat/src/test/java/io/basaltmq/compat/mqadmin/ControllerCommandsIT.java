package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OursOnly("Stock's controller takes most of a minute to form a set, and its texts differ.")
@Tag("slow")
class ControllerCommandsIT {
  @RegisterExtension final Rig rig = new Rig();
  private final String controller = Ports.address(Ports.reserve());
  private Server nameServer;

  @Test
  void aControllerInTheNameServerIsRunWithMqadmin() {
    nameServer =
        rig.start(
            Specs.nameServer(Product.BASALT)
                .with("enableControllerInNamesrv", true)
                .withLoneController(controller));
    ServerSpec spec =
        Specs.broker()
            .with(
                Map.of(
                    "brokerName",
                    Rig.BROKER,
                    "enableControllerMode",
                    true,
                    "slaveReadEnable",
                    true,
                    "controllerAddr",
                    controller));
    Server first = rig.start(spec, nameServer);
    Server second = rig.start(spec, nameServer);
    awaitSet(first, 1, 2);
    MessageQueue queue = rig.broker(first).createQueue();
    rig.broker(first).send(queue, "first");

    Output about = mqadmin("getControllerMetaData -a {}", controller).ok();
    assertThat(about.after("#ControllerGroup")).isEqualTo("group1");
    assertThat(about.after("#ControllerLeaderAddress")).isEqualTo(controller);
    mqadmin("updateControllerConfig -a {} -k enableElectUncleanMaster -v true", controller).ok();
    assertThat(
            mqadmin("getControllerConfig -a {}", controller).ok().after("enableElectUncleanMaster"))
        .endsWith("true");

    assertThat(
            mqadmin("electMaster -a {} -c DefaultCluster -bn broker-a -b 9", controller).errors())
        .contains("no living replica with the id 9");
    assertThat(
            mqadmin("electMaster -a {} -c DefaultCluster -bn broker-a -b 2", controller)
                .ok()
                .after("#BrokerMasterAddr"))
        .isEqualTo(second.address());
    awaitSet(second, 2, 2);
    rig.broker(second).send(queue, "second");
    assertThat(bodies(rig.broker(first).read(queue, 2))).containsExactly("first", "second");
    eventually(
        () ->
            assertThat(mqadmin("getBrokerEpoch -b broker-a").ok().text())
                .contains(first.address(), second.address(), "epoch=1, startOffset=0", "epoch=2"));

    assertThat(
            mqadmin("cleanBrokerMetadata -a {} -c DefaultCluster -bn broker-a -b 1", controller)
                .errors())
        .contains("may still run");
    first.stop();
    awaitSet(second, 2, 1);
    mqadmin("cleanBrokerMetadata -a {} -c DefaultCluster -bn broker-a -b 1", controller).ok();
    assertThat(mqadmin("getSyncStateSet -a {} -c DefaultCluster", controller).ok().text())
        .contains(second.address())
        .doesNotContain(first.address());
  }

  private void awaitSet(Server master, int epoch, int inSync) {
    eventually(
        () -> {
          Output set = mqadmin("getSyncStateSet -a {} -b broker-a", controller).ok();
          assertThat(set.lines())
              .contains(
                  Output.row("#MasterAddr", master.address()),
                  Output.row("#MasterEpoch", epoch),
                  Output.row("#SyncStateSetNums", inSync));
        });
  }

  private Output mqadmin(String template, Object... values) {
    return Mqadmin.run(nameServer, Mqadmin.words(template, values), printed -> false);
  }
}
