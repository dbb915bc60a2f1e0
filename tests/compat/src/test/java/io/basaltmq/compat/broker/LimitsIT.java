package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Messages.padded;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Configs;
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

  @Test
  void aGroupsRetryPolicyIsSmall() {
    String group =
        "{\"groupName\":\"g\",\"groupRetryPolicy\":{\"customizedRetryPolicy\":{\"next\":[%s1]}}}";
    Request request =
        Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
            .body(group.formatted("1,".repeat(64)));

    assertThat(rig.broker().call(request).expect(ResponseCode.INVALID_PARAMETER).remark())
        .contains("retry delays");
  }

  @Test
  void aLimitFollowsItsKeyAndRoomComesBackWithADeletion() {
    Server server =
        rig.start(
            Specs.broker()
                .with("basaltMaxGroups", 3)
                .with("basaltMaxConsumerOffsets", 8)
                .with("flushConsumerOffsetInterval", 100));
    BrokerApi broker = rig.broker(server);
    Configs configs = Configs.ofBroker(broker.wire());
    MessageQueue first = broker.createQueue();
    MessageQueue second = broker.createQueue();
    broker.commit("one", first, 0);

    assertThat(broker.call(Requests.pull(first, 0).with("consumerGroup", "two")).remark())
        .isEqualTo("no room for the group two: the limit is 3 groups (basaltMaxGroups)");
    assertThat(broker.call(Requests.commit("one", second, 0)).remark())
        .contains("basaltMaxConsumerOffsets");
    broker
        .call(Request.of(RequestCode.DELETE_TOPIC_IN_BROKER).with("topic", first.getTopic()))
        .ok();
    eventually(() -> broker.call(Requests.commit("one", second, 0)).ok());

    Request ban =
        Request.of(RequestCode.UPDATE_AND_GET_GROUP_FORBIDDEN)
            .with("group", "one")
            .with("readable", false);
    numbered("banned", 3).forEach(topic -> broker.call(ban.with("topic", topic)).ok());
    assertThat(broker.call(ban.with("topic", "another")).remark())
        .contains("3 request modes and read bans");
    configs.update("basaltMaxGroups=4", "basaltMaxConnections=1", "basaltMaxTopics=1").ok();
    broker.call(ban).ok();

    assertThat(broker.call(Requests.createTopic("another", 1)).remark())
        .contains("basaltMaxTopics");
    Wire late = rig.connect(server);
    assertThat(late.call(Requests.committed("one", second)).remark())
        .contains("basaltMaxConnections");
    assertThat(late.readUnlessClosed()).isEmpty();
  }
}
