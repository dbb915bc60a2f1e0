package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Messages.padded;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Server;
import java.util.List;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Differs("Stock has no such limits.")
class LimitsIT {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @ValueSource(
      ints = {
        RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP,
        RequestCode.HEART_BEAT,
        RequestCode.LOCK_BATCH_MQ,
        RequestCode.UNLOCK_BATCH_MQ,
        RequestCode.CHECK_CLIENT_CONFIG
      })
  void aHugeJsonBodyIsRefusedUnread(int code) {
    Request huge = Request.of(code).body("{\"x\":[" + "{},".repeat(1_000_000) + "{}]}");

    assertThat(rig.broker().call(huge).command().getRemark())
        .contains("request " + code + " may have");
  }

  @Test
  void aHeartbeatNamesABoundedNumberOfGroups() {
    rig.broker()
        .call(Heartbeat.ofGroups(numbered("group", 1025)))
        .expect(ResponseCode.INVALID_PARAMETER);
  }

  @Test
  void aLargePullIsServedThoughManyOthersAreNeverRead() {
    Server server = rig.start(Specs.broker().withJvmFlags("-XX:MaxDirectMemorySize=64m"));
    BrokerApi broker = rig.broker(server);
    MessageQueue queue = broker.createQueue();
    broker.send(queue, padded("large", 3_000_000));

    List<Wire> deaf = Stream.generate(() -> rig.connect(server)).limit(24).toList();
    for (int round = 0; round < 4; round++) {
      deaf.forEach(wire -> wire.send(Requests.pull(queue, 0)));
    }

    for (int round = 0; round < 4; round++) {
      assertThat(broker.read(queue)).hasSize(1);
    }
  }
}
