package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.fastjson.JSON;
import io.basaltmq.compat.support.Admins;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Configs;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Subscriber;
import io.basaltmq.harness.Server;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who may read and write what. The broker's own permission is in {@code LiveSettingsIT}. */
class PermissionIT {
  @RegisterExtension final Rig rig = new Rig();
  private final String group = Names.unique("group");

  @Test
  void aReadOnlyTopicTurnsProducersAwayAndCanBeDrained() throws Exception {
    MessageQueue queue = rig.queue();
    String topic = queue.getTopic();
    rig.broker().send(queue, "left");

    rig.broker().call(Requests.createTopic(topic, 1).with("perm", PermName.PERM_READ)).ok();
    eventually(() -> assertThat(rig.nameServer().route(topic).text()).contains("\"perm\":4"));

    DefaultMQProducer producer = rig.clients().producer();
    assertThatThrownBy(() -> producer.send(message(topic, "late")))
        .hasMessageContaining("No route");
    var inbox = new Inbox();
    rig.clients().pushConsumer(group, topic, "*", inbox);
    inbox.awaitExactly(List.of("left"));
  }

  @Test
  void aGroupMayBeDeniedBroadcastingAlone() {
    Subscriber broadcaster = subscriber(rig.broker(), group);
    Subscriber sharer = subscriber(rig.broker(), Names.unique("group"));
    allowBroadcasting(sharer.group(), false);
    allowBroadcasting(group, false);

    rig.broker().call(sharer.clustering()).ok();
    rig.broker().call(sharer.pull()).ok();
    rig.broker().call(broadcaster.broadcasting()).ok();
    rig.broker().call(broadcaster.pull()).expect(ResponseCode.NO_PERMISSION);

    allowBroadcasting(group, true);
    rig.broker().call(broadcaster.pull()).ok();
  }

  @Test
  void aGroupMayBeForbiddenOneTopic() throws Exception {
    Subscriber forbidden = subscriber(rig.broker(), group);
    Subscriber otherTopic = subscriber(rig.broker(), group);
    var otherGroup = new Subscriber(Names.unique("group"), forbidden.queue());
    String topic = forbidden.queue().getTopic();
    String address = rig.cluster().broker().address();
    DefaultMQAdminExt admin = Admins.start(rig);
    rig.broker().call(forbidden.clustering()).ok();

    assertThat(admin.updateAndGetGroupReadForbidden(address, group, topic, null).getReadable())
        .isTrue();
    assertThat(admin.updateAndGetGroupReadForbidden(address, group, topic, false).getReadable())
        .isFalse();
    assertThat(admin.updateAndGetGroupReadForbidden(address, group, topic, null).getReadable())
        .isFalse();

    joinAndPull(rig.broker(), forbidden).expect(ResponseCode.NO_PERMISSION);
    joinAndPull(rig.broker(), otherTopic).ok();
    joinAndPull(rig.broker(), otherGroup).ok();

    admin.updateAndGetGroupReadForbidden(address, group, topic, true);
    assertThat(bodies(joinAndPull(rig.broker(), forbidden).ok().messages()))
        .containsExactly("kept");
  }

  @Test
  @Differs("Stock lets a pull that carries its subscription read a forbidden topic.")
  void aForbiddenTopicIsClosedToPullConsumersToo() {
    Subscriber subscriber = subscriber(rig.broker(), group);
    rig.broker().call(subscriber.clustering()).ok();
    rig.broker().call(forbid(subscriber)).ok();

    Frame reply =
        rig.broker().call(Requests.pull(subscriber.queue(), 0).with("consumerGroup", group));

    reply.expect(ResponseCode.NO_PERMISSION);
  }

  @Test
  void aForbiddenTopicStaysSoThroughAKill() {
    Server server = rig.start(Specs.broker());
    BrokerApi before = rig.broker(server);
    Subscriber subscriber = subscriber(before, group);
    joinAndPull(before, subscriber).ok();
    before.call(forbid(subscriber)).ok();

    server.kill();
    server.start();

    joinAndPull(rig.broker(server), subscriber).expect(ResponseCode.NO_PERMISSION);
  }

  @Test
  void sqlFiltersAreRefusedUntilSwitchedOn() {
    Server server = rig.start(Specs.broker());
    BrokerApi broker = rig.broker(server);
    Subscriber subscriber = subscriber(broker, group);
    Request pull =
        Requests.pull(subscriber.queue(), 0)
            .with("expressionType", "SQL92")
            .with("subscription", "a IS NULL");

    for (Request request : List.of(subscriber.check("a IS NULL"), pull)) {
      assertThat(broker.call(request).expect(ResponseCode.SYSTEM_ERROR).remark()).contains("SQL92");
    }

    Configs.ofBroker(broker.wire()).update("enablePropertyFilter=true").ok();
    broker.call(subscriber.check("a IS NULL")).ok();
    assertThat(bodies(broker.call(pull).ok().messages())).containsExactly("kept");
  }

  /** Of a new topic that holds one message. */
  private static Subscriber subscriber(BrokerApi broker, String group) {
    MessageQueue queue = broker.createQueue();
    broker.send(queue, "kept");
    return new Subscriber(group, queue);
  }

  private static Frame joinAndPull(BrokerApi broker, Subscriber subscriber) {
    broker.call(subscriber.clustering()).ok();
    return broker.call(subscriber.pull());
  }

  private static Request forbid(Subscriber subscriber) {
    return Request.of(RequestCode.UPDATE_AND_GET_GROUP_FORBIDDEN)
        .with("group", subscriber.group())
        .with("topic", subscriber.queue().getTopic())
        .with("readable", false);
  }

  private void allowBroadcasting(String name, boolean allowed) {
    String config = JSON.toJSONString(Map.of("groupName", name, "consumeBroadcastEnable", allowed));
    rig.broker()
        .call(Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP).body(config))
        .ok();
  }
}
