package io.basaltmq.compat.store;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Configs;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Server;
import java.util.List;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
@Differs("Stock deletes the oldest segments of a filling disk, read or not.")
class UnreadIT {
  private static final int BROKER_STATUS = 20021;

  @RegisterExtension final Rig rig = new Rig();

  private BrokerApi broker;

  @Test
  void whoHoldsTheLogOfAFillingDisk() {
    Server server = rig.start(Specs.smallSegments().with("cleanResourceInterval", 100));
    broker = rig.broker(server);
    MessageQueue queue = broker.createQueue();
    broker.sendAll(queue, numbered("m", 45, Specs.SMALL_SEGMENT_BYTES / 10));
    Wire slowMember = rig.connect(server);
    Request joining = broadcasting(queue);
    slowMember.call(joining).ok();
    broker.call(joining).ok();
    slowMember.call(pullAs("broadcast", queue, 0)).ok();
    broker.call(pullAs("broadcast", queue, 44)).ok();
    broker.call(pullAs("TOOLS_CONSUMER", queue, 0)).ok();
    long failed = broker.call(pullAs("gone", queue, 0)).ok().messages().get(0).getCommitLogOffset();
    broker.call(Requests.commit("gone", queue, 0)).ok();

    Configs.ofBroker(broker.wire()).update("diskSpaceWarningLevelRatio=1").ok();
    eventually(() -> assertThat(holders()).containsExactlyInAnyOrder("broadcast", "gone"));
    broker.call(Requests.send(queue, "refused")).expect(ResponseCode.SERVICE_NOT_AVAILABLE);
    // A group must be able to get past a message that it fails on.
    broker
        .call(
            Request.of(RequestCode.CONSUMER_SEND_MSG_BACK)
                .with("offset", failed)
                .with("group", "gone")
                .with("delayLevel", -1))
        .ok();

    broker.call(Request.of(RequestCode.DELETE_SUBSCRIPTIONGROUP).with("groupName", "gone")).ok();
    eventually(() -> assertThat(holders()).contains("broadcast").doesNotContain("gone"));
    assertThat(broker.minOffset(queue)).isZero();

    slowMember.call(pullAs("broadcast", queue, 20)).ok();
    eventually(() -> assertThat(broker.minOffset(queue)).isBetween(11L, 20L));

    slowMember.close();
    broker.call(pullAs("broadcast", queue, 44)).ok();
    eventually(() -> assertThat(broker.minOffset(queue)).isBetween(35L, 44L));
  }

  @Test
  void aGroupThatHasPulledAndNeverCommittedHoldsTheLogAlsoAfterARestart() {
    Server server = rig.start(Specs.smallSegments().with("cleanResourceInterval", 100));
    broker = rig.broker(server);
    MessageQueue queue = broker.createQueue();
    broker.sendAll(queue, numbered("m", 25, Specs.SMALL_SEGMENT_BYTES / 10));
    broker.commit("done", queue, 25);
    broker.call(pullAs("crashed", queue, 0)).ok();
    broker.call(pullAs("crashed", queue, 24)).ok();
    Configs.ofBroker(broker.wire()).update("diskSpaceWarningLevelRatio=1").ok();
    eventually(() -> assertThat(holders()).containsExactly("crashed"));

    server.keepConfig();
    server.restart();

    broker = rig.broker(server);
    assertThat(holders()).containsExactly("crashed");
    assertThat(broker.minOffset(queue)).isZero();
  }

  private static Request broadcasting(MessageQueue queue) {
    return Request.of(RequestCode.HEART_BEAT)
        .body(
            """
            {"clientID":"member","consumerDataSet":[{"groupName":"broadcast","messageModel":"BROADCASTING",
             "subscriptionDataSet":[{"topic":"%s","subString":"*"}]}]}"""
                .formatted(queue.getTopic()));
  }

  private static Request pullAs(String group, MessageQueue queue, long offset) {
    return Requests.pull(queue, offset).with("consumerGroup", group).with("maxMsgNums", 1);
  }

  private List<String> holders() {
    JSONObject disk = broker.call(Request.of(BROKER_STATUS)).ok().json().getJSONObject("disk");
    assertThat(disk).isNotNull();
    return disk.getJSONArray("holders").stream()
        .map(holder -> ((JSONObject) holder).getString("group"))
        .toList();
  }
}
