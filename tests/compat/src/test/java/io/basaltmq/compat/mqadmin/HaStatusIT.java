package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class HaStatusIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void bothEndsOfAPairAreShown() {
    String cluster = Names.unique("cluster");
    ServerSpec spec =
        Specs.broker().with("brokerClusterName", cluster).with("haSendHeartbeatInterval", 500);
    Server master = rig.start(spec);
    Server slave = rig.start(spec.with("brokerRole", "SLAVE").with("brokerId", 1));
    BrokerApi broker = rig.broker(master);
    long last = broker.call(Requests.send(broker.createQueue(), "copied")).ok().logOffset();
    eventually(
        () ->
            assertThat(Long.parseLong(haStatus("-b", slave.address()).after("#CommitLogMaxOffset")))
                .isGreaterThan(last));

    eventually(
        () -> {
          Output ofSlave = haStatus("-b", slave.address());
          String end = ofSlave.after("#CommitLogMaxOffset");
          assertThat(ofSlave.after("#MasterAddr")).isEqualTo(Ports.address(master.port() + 1));
          assertThat(ofSlave.after("#LastReadTime")).doesNotStartWith("1970");
          assertThat(ofSlave.after("#LastWriteTime")).doesNotStartWith("1970");
          for (Output ofMaster :
              List.of(haStatus("-b", master.address()), haStatus("-c", cluster))) {
            assertThat(ofMaster.lines())
                .contains(
                    Output.row("#MasterAddr", master.address()),
                    Output.row("#MasterCommitLogMaxOffset", end),
                    "#SlaveNum 1",
                    "#InSyncSlaveNum 1")
                .anyMatch(
                    line ->
                        line.matches(
                            "127\\.0\\.0\\.1:\\d+ %s 0 [\\d.]+ OK %s".formatted(end, end)));
          }
        });
  }

  private Output haStatus(String option, String value) {
    return Mqadmin.run(
            rig.sideNameServer(), Mqadmin.words("haStatus {} {}", option, value), printed -> false)
        .ok();
  }
}
