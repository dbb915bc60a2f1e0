package io.basaltmq.compat.access;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.apache.rocketmq.remoting.protocol.ResponseCode.NO_PERMISSION;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.harness.Server;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the broker sends unasked goes only to a user who may have it. */
@Differs("Stock goes by the group or the client id that a heartbeat claims.")
class PushesIT {
  private static final int CHECK_NOW = 20_014;

  @RegisterExtension final Rig rig = Rig.guarded();

  private Server server;
  private BrokerApi admin;

  @BeforeEach
  void logIn() {
    server = rig.cluster().broker();
    admin = Login.ROOT.on(rig, server);
  }

  @Test
  void aCheckGoesOnlyToAProducerThatMayPublishToItsTopic() {
    MessageQueue secret = admin.createQueue();
    MessageQueue open = admin.createQueue();
    String group = Names.unique("producers");
    BrokerApi intruder = userWho("Topic:" + open.getTopic(), "Pub");
    intruder.call(Half.heartbeat(group)).ok();
    Map<String, String> soon = Map.of(Half.IMMUNITY, "1");
    Half hidden = Half.send(admin, group, secret, "hidden", soon);
    Half later = Half.send(admin, group, open, "later", soon);

    assertThat(Half.askedAboutIn(intruder.wire().nextRequest())).isEqualTo(later);
    Request checkNow = Request.of(CHECK_NOW).with("id", hidden.logOffset());
    assertThat(admin.call(checkNow).code()).isNotEqualTo(ResponseCode.SUCCESS);

    BrokerApi rightful = userWho("Topic:" + secret.getTopic(), "Pub");
    rightful.call(Half.heartbeat(group)).ok();
    for (int turn = 0; turn < 2; turn++) {
      admin.call(checkNow).ok();
      assertThat(Half.askedAboutIn(rightful.wire().nextRequest())).isEqualTo(hidden);
    }
  }

  @Test
  void anotherUserCannotTakeAClientsRepliesByItsId() {
    String id = Names.unique("requester");
    Request heartbeat =
        Request.of(RequestCode.HEART_BEAT)
            .body(
                "{\"clientID\":\"%s\",\"producerDataSet\":[{\"groupName\":\"p\"}]}".formatted(id));
    Request reply =
        Requests.send(
                Rig.queue(Rig.CLUSTER + "_REPLY_TOPIC", 0), "pong", Map.of("REPLY_TO_CLIENT", id))
            .code(RequestCode.SEND_REPLY_MESSAGE);
    Login ann = Login.create(admin);
    BrokerApi requester = ann.on(rig, server);
    BrokerApi intruder = Login.create(admin).on(rig, server);
    requester.call(heartbeat).ok();
    intruder.call(heartbeat).ok();

    admin.wire().send(reply);
    assertThat(requester.wire().nextRequest().text()).isEqualTo("pong");

    requester.wire().close();
    BrokerApi replier = Login.ROOT.on(rig, server);
    eventually(
        () -> {
          intruder.call(heartbeat).ok();
          assertThat(replier.call(reply).remark()).contains("not connected");
        });

    BrokerApi again = ann.on(rig, server);
    again.call(heartbeat).ok();
    admin.wire().send(reply);
    assertThat(again.wire().nextRequest().text()).isEqualTo("pong");
  }

  @Test
  void aMessageIsHandedOnlyToAConsumerThatMayReadItsTopic() {
    MessageQueue secret = admin.createQueue();
    var member = new Heartbeat(Names.unique("client"), Names.unique("group"), admin.createTopic(1));
    Login ann = Login.create(admin);
    ann.allow(admin, "Group:" + member.group(), "Sub");
    ann.allow(admin, "Topic:" + member.topic(), "Sub");
    BrokerApi consumer = ann.on(rig, server);
    consumer.call(member.full()).ok();
    Request hand =
        Request.of(RequestCode.CONSUME_MESSAGE_DIRECTLY)
            .with("consumerGroup", member.group())
            .with("clientId", member.clientId())
            .with("msgId", admin.call(Requests.send(secret, "hidden")).ok().field("msgId"));

    assertThat(admin.call(hand).expect(NO_PERMISSION).remark()).contains(secret.getTopic());

    ann.allow(admin, "Topic:" + secret.getTopic(), "Sub");
    admin.wire().send(hand);
    Frame asked;
    do {
      asked = consumer.wire().nextRequest();
    } while (asked.code() != RequestCode.CONSUME_MESSAGE_DIRECTLY);
    assertThat(asked.text()).contains("hidden");
  }

  private BrokerApi userWho(String resource, String action) {
    Login login = Login.create(admin);
    login.allow(admin, resource, action);
    return login.on(rig, server);
  }
}
