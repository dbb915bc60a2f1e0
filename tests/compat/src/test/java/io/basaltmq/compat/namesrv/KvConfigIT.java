package io.basaltmq.compat.namesrv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.compat.support.Admins;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Server;
import java.util.Map;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class KvConfigIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void valuesArePutListedAndDeleted() throws Exception {
    DefaultMQAdminExt admin = Admins.start(rig);
    String space = Names.unique("space");

    admin.createAndUpdateKvConfig(space, "a", "old");
    admin.createAndUpdateKvConfig(space, "a", "\"new\" 值");
    admin.createAndUpdateKvConfig(space, "b", "doomed");
    admin.deleteKvConfig(space, "b");

    assertThat(admin.getKVConfig(space, "a")).isEqualTo("\"new\" 值");
    assertThat(admin.getKVListByNamespace(space).getTable()).isEqualTo(Map.of("a", "\"new\" 值"));
    assertThatThrownBy(() -> admin.getKVConfig(space, "b"))
        .hasFieldOrPropertyWithValue("responseCode", ResponseCode.QUERY_NOT_FOUND);
    assertThatThrownBy(() -> admin.getKVListByNamespace("no-such-space"))
        .hasFieldOrPropertyWithValue("responseCode", ResponseCode.QUERY_NOT_FOUND);
  }

  @Test
  void orderConfigOutlivesAKillAndReachesBrokersAndRoutes() throws Exception {
    Server server = rig.start(Specs.nameServer(Specs.UNDER_TEST).with("orderMessageEnable", true));
    Admins.start(rig, server).createOrUpdateOrderConf("ordered", "broker-a:2", true);

    server.kill();
    server.start();
    var broker = new FakeBroker(rig.connect(server), "cluster", "broker-a", 0);
    Frame registered = broker.add(new TopicConfig("ordered")).register();

    assertThat(registered.json().getJSONObject("table")).containsEntry("ordered", "broker-a:2");
    assertThat(Admins.start(rig, server).examineTopicRouteInfo("ordered").getOrderTopicConf())
        .isEqualTo("broker-a:2");
  }
}
