package io.basaltmq.compat.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What we lack is refused, so that no application takes silence for success. */
class NotServedIT {
  private static final String STOCK_SERVES_IT = "Stock serves these.";

  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({"__LITE_TOPIC, lite", "INNER_MULTI_DISPATCH, %LMQ%light", "_SYS_MSG_PRIORITY_, 1"})
  @Differs(STOCK_SERVES_IT)
  void aSendThatAsksForItIsNotStored(String property, String value) {
    MessageQueue queue = rig.queue();

    Frame reply = rig.broker().call(Requests.send(queue, "special", Map.of(property, value)));

    reply.expect(ResponseCode.REQUEST_CODE_NOT_SUPPORTED);
    assertThat(rig.broker().send(queue, "plain")).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "+cleanup.policy=COMPACTION",
        "+queue.type=BatchCQ",
        "+message.type=PRIORITY",
        "+message.type=LITE"
      })
  @Differs(STOCK_SERVES_IT)
  void aTopicOfThatKindIsNotCreated(String attribute) {
    String topic = Names.unique("topic");

    expectRefusal(Requests.createTopic(topic, 1).with("attributes", attribute));

    rig.broker().call(Requests.pull(Rig.queue(topic, 0), 0)).expect(ResponseCode.TOPIC_NOT_EXIST);
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        RequestCode.UPDATE_AND_CREATE_STATIC_TOPIC,
        RequestCode.GET_BROKER_LITE_INFO,
        RequestCode.LITE_SUBSCRIPTION_CTL,
        RequestCode.UPDATE_COLD_DATA_FLOW_CTR_CONFIG,
        RequestCode.REMOVE_COLD_DATA_FLOW_CTR_CONFIG,
        RequestCode.GET_COLD_DATA_FLOW_CTR_INFO,
        RequestCode.NOTIFY_MIN_BROKER_ID_CHANGE,
        RequestCode.EXCHANGE_BROKER_HA_INFO,
        RequestCode.RESET_MASTER_FLUSH_OFFSET,
        RequestCode.POP_ROLLBACK
      })
  @Differs(STOCK_SERVES_IT)
  void itsRequestIsRefused(int code) {
    expectRefusal(Request.of(code));
  }

  /** Stock serves these only on a container's own port. */
  @ParameterizedTest
  @ValueSource(ints = {RequestCode.ADD_BROKER, RequestCode.REMOVE_BROKER})
  void aBrokerIsNoContainer(int code) {
    expectRefusal(Request.of(code));
  }

  private void expectRefusal(Request request) {
    Frame reply = rig.broker().call(request).expect(ResponseCode.REQUEST_CODE_NOT_SUPPORTED);
    assertThat(reply.remark()).contains("support");
  }
}
