package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Server;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MembershipIT {
  @RegisterExtension final Rig rig = new Rig();

  private final String group = Names.unique("group");

  enum Leaving {
    UNREGISTER,
    CLOSE,
    RESET
  }

  @Test
  void aHeartbeatCreatesTheGroupsRetryTopicAndOffersTheSecondForm() {
    Frame reply = rig.connect().call(new Heartbeat("a", group, rig.topic(1)).full()).ok();

    assertThat(reply.field("IS_SUPPORT_HEART_BEAT_V2")).isEqualTo("true");
    assertThat(rig.broker().members(group)).containsExactly("a");
    rig.nameServer().awaitRoute("%RETRY%" + group);
  }

  @Test
  void aPullWithoutASubscriptionUsesTheHeartbeats() {
    MessageQueue queue = redAndGreen();
    Wire wire = rig.connect();
    wire.call(pull(queue)).expect(ResponseCode.SUBSCRIPTION_NOT_EXIST);

    wire.call(new Heartbeat("a", group, queue.getTopic(), List.of("red")).full()).ok();

    assertThat(bodies(wire.call(pull(queue)).ok().messages())).containsExactly("red");
    wire.call(pull(queue).with("subVersion", Heartbeat.SUBSCRIPTION_VERSION + 1))
        .expect(ResponseCode.SUBSCRIPTION_NOT_LATEST);
  }

  @Test
  void aFingerprintAloneKeepsTheSubscriptionAndAChangedOneIsPointedOut() {
    MessageQueue queue = redAndGreen();
    var heartbeat = new Heartbeat("a", group, queue.getTopic(), List.of("red"));
    Wire wire = rig.connect();
    wire.call(heartbeat.fullWithFingerprint(17)).ok();

    assertThat(wire.call(heartbeat.fingerprintOnly(17)).ok().field("IS_SUB_CHANGE"))
        .isEqualTo("false");
    assertThat(bodies(wire.call(pull(queue)).ok().messages())).containsExactly("red");
    assertThat(wire.call(heartbeat.fingerprintOnly(18)).ok().field("IS_SUB_CHANGE"))
        .isEqualTo("true");
  }

  @Test
  @Differs("Stock filters every member's pulls by one subscription.")
  void membersThatSubscribeDifferentlyEachKeepTheirOwnFilter() {
    MessageQueue queue = redAndGreen();
    Wire red = rig.connect();
    Wire green = rig.connect();

    red.call(new Heartbeat("a", group, queue.getTopic(), List.of("red")).full()).ok();
    green.call(new Heartbeat("b", group, queue.getTopic(), List.of("green")).full()).ok();

    assertThat(bodies(red.call(pull(queue)).ok().messages())).containsExactly("red");
    assertThat(bodies(green.call(pull(queue)).ok().messages())).containsExactly("green");
  }

  @Test
  void aConsumerOnTheSecondFormIsServed() throws Exception {
    MessageQueue queue = redAndGreen();
    Inbox inbox = new Inbox();
    DefaultMQPushConsumer consumer =
        rig.clients()
            .pushConsumer(
                group,
                c -> {
                  c.setUseHeartbeatV2(true);
                  c.setHeartbeatBrokerInterval(100);
                  inbox.subscribe(c, queue.getTopic(), "green");
                });

    inbox.awaitExactly(List.of("green"));
    assertThat(rig.broker().members(group)).containsExactly(consumer.buildMQClientId());
  }

  @Test
  void everyBroadcastingMemberGetsEveryMessage() throws Exception {
    MessageQueue queue = redAndGreen();
    // Their offsets are in files, which must not be an earlier run's.
    String freshGroup = group + "-" + System.currentTimeMillis();
    List<Inbox> inboxes = List.of(new Inbox(), new Inbox());

    for (Inbox inbox : inboxes) {
      rig.clients()
          .pushConsumer(
              freshGroup,
              c -> {
                c.setMessageModel(MessageModel.BROADCASTING);
                inbox.subscribe(c, queue.getTopic(), "*");
              });
    }

    inboxes.forEach(inbox -> inbox.awaitExactly(List.of("red", "green")));
  }

  @ParameterizedTest
  @EnumSource
  void theGroupIsToldWhoComesAndGoes(Leaving how) throws Exception {
    String topic = rig.topic(1);
    Wire stayer = rig.connect();
    stayer.call(new Heartbeat("stayer", group, topic).full()).ok();
    expectNotice(stayer);
    var heartbeat = new Heartbeat("leaver", group, topic);
    Wire leaver = rig.connect();
    leaver.call(heartbeat.full()).ok();
    expectNotice(stayer);
    assertThat(rig.broker().members(group)).containsExactlyInAnyOrder("stayer", "leaver");

    switch (how) {
      case UNREGISTER -> leaver.call(heartbeat.unregister()).ok();
      case CLOSE -> leaver.close();
      case RESET -> leaver.reset();
    }

    expectNotice(stayer);
    assertThat(rig.broker().members(group)).containsExactly("stayer");
  }

  @Test
  void anIdleClientIsDisconnectedAndRemoved() {
    Server server = rig.start(Specs.broker().with("serverChannelMaxIdleTimeSeconds", 2));
    BrokerApi watcher = rig.broker(server);
    Wire idler = rig.connect(server);
    idler.call(new Heartbeat("idler", group, "any-topic").full()).ok();
    assertThat(watcher.members(group)).containsExactly("idler");
    expectNotice(idler);

    eventually(() -> assertThat(watcher.members(group)).isEmpty());

    assertThat(idler.readUnlessClosed()).isEmpty();
  }

  private void expectNotice(Wire member) {
    Frame notice = member.nextRequest().expect(RequestCode.NOTIFY_CONSUMER_IDS_CHANGED);
    assertThat(notice.field("consumerGroup")).isEqualTo(group);
    assertThat(notice.command().isOnewayRPC()).isTrue();
  }

  private MessageQueue redAndGreen() {
    MessageQueue queue = rig.queue();
    rig.broker().send(queue, "red", Map.of("TAGS", "red"));
    rig.broker().send(queue, "green", Map.of("TAGS", "green"));
    return queue;
  }

  private Request pull(MessageQueue queue) {
    return Requests.pull(queue, 0)
        .with("consumerGroup", group)
        .with("sysFlag", 0)
        .without("subscription")
        .with("subVersion", Heartbeat.SUBSCRIPTION_VERSION);
  }

  @Test
  @Differs(
      "Stock goes on refusing the pulls, until the client next sends a full heartbeat by itself.")
  void aClientWhosePullsAreNewerThanItsHeartbeatIsAskedForAFullOne() {
    MessageQueue queue = redAndGreen();
    Wire wire = rig.connect();
    var heartbeat = new Heartbeat("a", group, queue.getTopic());
    wire.call(heartbeat.fullWithFingerprint(17)).ok();

    wire.call(pull(queue).with("subVersion", Heartbeat.SUBSCRIPTION_VERSION + 1))
        .expect(ResponseCode.SUBSCRIPTION_NOT_LATEST);

    assertThat(wire.call(heartbeat.fingerprintOnly(17)).ok().field("IS_SUB_CHANGE"))
        .isEqualTo("true");
  }
}
