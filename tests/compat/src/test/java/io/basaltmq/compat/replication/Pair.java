package io.basaltmq.compat.replication;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.time.Duration;
import java.util.Map;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/** A master and its slave, under a broker name of their own. Neither runs at first. */
record Pair(Rig rig, Server master, Server slave) {
  /** Stock's slave first polls for tables a minute after its start. */
  static final Duration FIRST_POLL = Duration.ofSeconds(100);

  /** Stock's slave is silent for this long after it connects. */
  private static final Map<String, ?> LIVELY = Map.of("haSendHeartbeatInterval", 500);

  /** Both brokers have the spec's settings. The slave serves pulls. */
  static Pair prepare(Rig rig, ServerSpec spec, String masterRole, Server... nameServer) {
    ServerSpec both = spec.with(LIVELY);
    return new Pair(
        rig,
        rig.prepare(both.with("brokerRole", masterRole), nameServer),
        rig.prepare(asSlave(both).with("slaveReadEnable", true), nameServer));
  }

  static ServerSpec asSlave(ServerSpec spec) {
    return spec.with("brokerRole", "SLAVE").with("brokerId", 1);
  }

  /** Starts both, and waits until the slave follows. */
  Pair start() {
    master.start();
    slave.start();
    awaitInSync();
    return this;
  }

  void awaitInSync() {
    BrokerApi broker = rig.broker(master);
    eventually(
        () ->
            assertThat(status(broker).getJSONArray("haConnectionInfo"))
                .anyMatch(link -> ((JSONObject) link).getLongValue("diff") == 0));
  }

  /** Restarts the slave as a master. The old master must be down, and is the result's slave. */
  Pair promote(String role) {
    slave.stop();
    slave.change(spec -> spec.with("brokerRole", role).with("brokerId", 0));
    master.change(spec -> asSlave(spec).with("slaveReadEnable", true));
    slave.start();
    return new Pair(rig, /* master= */ slave, /* slave= */ master);
  }

  static JSONObject status(BrokerApi broker) {
    return broker.call(Request.of(RequestCode.GET_BROKER_HA_STATUS)).ok().json();
  }
}
