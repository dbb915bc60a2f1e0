package io.basaltmq.compat.broker;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Wire;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Replies on the wire, where the test plays a requester that may misbehave. */
class ReplyIT {
  private static final MessageQueue REPLIES = Rig.queue(Rig.CLUSTER + "_REPLY_TOPIC", 0);

  @RegisterExtension final Rig rig = new Rig();
  private final String clientId = Names.unique("requester");
  private Wire requester;
  private Wire replier;

  @BeforeEach
  void connect() {
    requester = rig.connect();
    replier = rig.connect();
    Map<String, ?> heartbeat =
        Map.of("clientID", clientId, "producerDataSet", List.of(Map.of("groupName", clientId)));
    requester.call(Request.of(RequestCode.HEART_BEAT).body(JSON.toJSONString(heartbeat))).ok();
  }

  @Test
  void theReplierIsAnsweredOnceTheRequesterHasTheReply() {
    int sent = replier.send(reply(clientId));

    Frame pushed = requester.nextRequest().expect(RequestCode.PUSH_REPLY_MESSAGE_TO_CLIENT);
    assertThat(pushed.text()).isEqualTo("pong");
    assertThat(pushed.field("storeHost")).isEqualTo(rig.cluster().broker().address());
    assertThat(MessageDecoder.string2messageProperties(pushed.field("properties")))
        .containsEntry("CORRELATION_ID", clientId);
    replier.call(Request.of(RequestCode.GET_MAX_OFFSET).on(REPLIES)).ok();
    assertThat(replier.hasReplyTo(sent)).isFalse();

    acknowledge(pushed, ResponseCode.SUCCESS);
    assertThat(replier.replyTo(sent).ok().number("queueId")).isZero();
  }

  @Test
  void aBurstOfRepliesToTheirOwnSenderIsDelivered() {
    List<Integer> sent =
        IntStream.range(0, 100).mapToObj(i -> requester.send(reply(clientId))).toList();

    sent.forEach(unused -> acknowledge(requester.nextRequest(), ResponseCode.SUCCESS));

    sent.forEach(opaque -> requester.replyTo(opaque).ok());
  }

  @Test
  void aRequestersRefusalReachesTheReplier() {
    int sent = replier.send(reply(clientId));

    acknowledge(requester.nextRequest(), ResponseCode.SYSTEM_ERROR);

    assertThat(replier.replyTo(sent).expect(ResponseCode.SYSTEM_ERROR).remark()).contains(clientId);
  }

  @Test
  void aRequesterThatDiesBeforeItAcknowledgesFailsTheReply() throws Exception {
    int sent = replier.send(reply(clientId));

    requester.nextRequest();
    requester.reset();

    replier.replyTo(sent).expect(ResponseCode.SYSTEM_ERROR);
  }

  @Test
  void aReplyWithoutAKnownRequesterIsRefused() {
    Frame unknown = replier.call(reply("nobody")).expect(ResponseCode.SYSTEM_ERROR);
    assertThat(unknown.remark()).contains("nobody");

    Frame unnamed = replier.call(reply(clientId).with("properties", ""));
    assertThat(unnamed.code()).isIn(ResponseCode.SYSTEM_ERROR, ResponseCode.INVALID_PARAMETER);
    assertThat(unnamed.remark()).contains("REPLY_TO_CLIENT");
  }

  /** Code 324. The Java client sends 325. */
  private Request reply(String to) {
    Map<String, String> properties =
        Map.of("MSG_TYPE", "reply", "REPLY_TO_CLIENT", to, "CORRELATION_ID", clientId);
    return Requests.send(REPLIES, "pong", properties).code(RequestCode.SEND_REPLY_MESSAGE);
  }

  private void acknowledge(Frame pushed, int code) {
    RemotingCommand response = RemotingCommand.createResponseCommand(code, null);
    response.setOpaque(pushed.command().getOpaque());
    requester.write(response.encode().array());
  }
}
