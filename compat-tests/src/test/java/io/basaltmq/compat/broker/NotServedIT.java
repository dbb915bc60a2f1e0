package io.basaltmq.compat.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What we lack is refused, so that no application takes silence for success. */
@Differs("Stock serves these.")
class NotServedIT {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({"__LITE_TOPIC, lite", "INNER_MULTI_DISPATCH, %LMQ%light", "_SYS_MSG_PRIORITY_, 1"})
  void aSendThatAsksForItIsNotStored(String property, String value) {
    MessageQueue queue = rig.queue();

    Frame reply = rig.broker().call(Requests.send(queue, "special", Map.of(property, value)));

    reply.expect(ResponseCode.REQUEST_CODE_NOT_SUPPORTED);
    assertThat(rig.broker().send(queue, "plain")).isZero();
  }

  @Test
  void anSqlFilterIsRefused() {
    Request pull =
        Requests.pull(rig.queue(), 0).with("expressionType", "SQL92").with("subscription", "a > 1");

    rig.broker().call(pull).expect(ResponseCode.REQUEST_CODE_NOT_SUPPORTED);
  }
}
