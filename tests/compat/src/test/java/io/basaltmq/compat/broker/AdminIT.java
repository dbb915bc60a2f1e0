package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Admins;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Server;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.admin.ConsumeStats;
import org.apache.rocketmq.remoting.protocol.admin.TopicOffset;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AdminIT {
  @RegisterExtension final Rig rig = new Rig();

  private final String topic = Names.unique("topic");
  private final String group = Names.unique("group");
  private final MessageQueue queue = Rig.queue(topic, 0);
  private DefaultMQAdminExt admin;
  private String address;

  @BeforeEach
  void start() throws Exception {
    admin = Admins.start(rig);
    address = rig.cluster().broker().address();
  }

  @Test
  void aTopicIsCreatedAndThenGrows() throws Exception {
    createTopic(2);
    assertThat(routedQueues()).isEqualTo(2);

    createTopic(5);

    eventually(() -> assertThat(routedQueues()).isEqualTo(5));
    assertThat(admin.examineTopicConfig(address, topic).getReadQueueNums()).isEqualTo(5);
    assertThat(rig.broker().send(Rig.queue(topic, 4), "in a new queue")).isZero();
  }

  @Test
  void aDeletedTopicIsGoneFromBrokerAndNameServer() throws Exception {
    createTopic(1);
    rig.broker().send(queue, "doomed");

    deleteTopic();

    rig.broker().call(Requests.pull(queue, 0)).expect(ResponseCode.TOPIC_NOT_EXIST);
    // Another test's full registration may have been on its way, and would bring the route back.
    eventually(
        () -> {
          admin.deleteTopicInNameServer(Set.of(rig.cluster().nameServer().address()), topic);
          rig.nameServer().route(topic).expect(ResponseCode.TOPIC_NOT_EXIST);
        });
  }

  @Test
  void aRecreatedTopicHasNoOldMessagesOrOffsets() throws Exception {
    createTopic(1);
    createGroup(true);
    rig.broker().sendAll(queue, numbered("old", 3));
    rig.broker().call(Requests.commit(group, queue, 3)).ok();

    deleteTopic();
    createTopic(1);

    assertThat(rig.broker().maxOffset(queue)).isZero();
    assertThat(rig.broker().committed(group, queue)).isEmpty();
    assertThat(rig.broker().send(queue, "new")).isZero();
    assertThat(bodies(rig.broker().read(queue))).containsExactly("new");
  }

  @Test
  @Differs("Stock's key index still finds the messages of a deleted topic.")
  void aRecreatedTopicHasNoOldKeys() throws Exception {
    createTopic(1);
    rig.broker().send(queue, "old", Map.of("KEYS", "key"));

    deleteTopic();
    createTopic(1);
    rig.broker().send(queue, "new", Map.of("KEYS", "key"));
    rig.broker().send(queue, "later");

    assertThat(bodies(rig.broker().call(Requests.queryByKey(topic, "key")).ok().messages()))
        .containsExactly("new");
  }

  @Test
  void aWriteOnlyTopicRefusesPulls() throws Exception {
    admin.createAndUpdateTopicConfig(address, new TopicConfig(topic, 1, 1, PermName.PERM_WRITE));

    rig.broker().send(queue, "unreadable");

    rig.broker().call(Requests.pull(queue, 0)).expect(ResponseCode.NO_PERMISSION);
  }

  @Test
  void aGroupsConsumingCanBeSwitchedOffAndOn() throws Exception {
    createTopic(1);
    rig.broker().send(queue, "waiting");
    Request pull = Requests.pull(queue, 0).with("consumerGroup", group);

    createGroup(false);
    rig.broker().call(pull).expect(ResponseCode.NO_PERMISSION);

    createGroup(true);
    assertThat(bodies(rig.broker().call(pull).ok().messages())).containsExactly("waiting");
  }

  @Test
  void statisticsShowEachQueuesBoundsAndAGroupsLag() throws Exception {
    createTopic(2);
    createGroup(true);
    rig.broker().sendAll(queue, numbered("m", 7));
    rig.broker().call(Requests.commit(group, queue, 3)).ok();
    List<MessageExt> stored = rig.broker().read(queue);

    Map<MessageQueue, TopicOffset> bounds = admin.examineTopicStats(topic).getOffsetTable();
    ConsumeStats progress = admin.examineConsumeStats(group, topic);

    assertThat(bounds).containsOnlyKeys(queue, Rig.queue(topic, 1));
    assertThat(bounds.get(queue).getMaxOffset()).isEqualTo(7);
    assertThat(bounds.get(queue).getLastUpdateTimestamp())
        .isEqualTo(stored.get(6).getStoreTimestamp());
    assertThat(progress.getOffsetTable().get(queue).getConsumerOffset()).isEqualTo(3);
    assertThat(progress.computeTotalDiff()).isEqualTo(4);
  }

  @Test
  void withoutAutoCreationOnlyWhatWasDeclaredIsServed() throws Exception {
    Server server =
        rig.start(
            Specs.broker()
                .with("autoCreateTopicEnable", false)
                .with("autoCreateSubscriptionGroup", false));
    address = server.address();
    BrokerApi broker = rig.broker(server);
    Request pull = Requests.pull(queue, 0).with("consumerGroup", group);

    broker.call(Requests.send(queue, "refused")).expect(ResponseCode.TOPIC_NOT_EXIST);
    broker.call(Requests.createTopic(topic, 1)).ok();
    broker.send(queue, "accepted");
    broker.call(pull).expect(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST);
    createGroup(true);

    assertThat(bodies(broker.call(pull).ok().messages())).containsExactly("accepted");
  }

  private void createTopic(int queues) throws Exception {
    admin.createAndUpdateTopicConfig(address, new TopicConfig(topic, queues, queues));
    rig.nameServer().awaitRoute(topic);
  }

  private void deleteTopic() throws Exception {
    admin.deleteTopicInBroker(Set.of(address), topic);
    admin.deleteTopicInNameServer(Set.of(rig.cluster().nameServer().address()), topic);
  }

  private void createGroup(boolean mayConsume) throws Exception {
    var config = new SubscriptionGroupConfig();
    config.setGroupName(group);
    config.setConsumeEnable(mayConsume);
    admin.createAndUpdateSubscriptionGroupConfig(address, config);
  }

  private int routedQueues() throws Exception {
    return admin.examineTopicRouteInfo(topic).getQueueDatas().get(0).getWriteQueueNums();
  }
}
