package io.basaltmq.compat.timer;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Timers.DELAY_MS;
import static io.basaltmq.compat.support.Timers.LEVEL;
import static io.basaltmq.compat.support.Timers.sendBack;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.apache.rocketmq.common.message.MessageClientExt;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SendBackIT {
  private static final byte[] LARGEST_BODY = new byte[4 << 20];
  private static final int LARGE_PROPERTY_BYTES = 30_900;

  static {
    new Random(1).nextBytes(LARGEST_BODY);
  }

  @RegisterExtension final Rig rig = Rig.hurried();

  private final String group = Names.unique("group");
  private final MessageQueue retries = Rig.queue("%RETRY%" + group, 0);
  private final MessageQueue deadLetters = Rig.queue("%DLQ%" + group, 0);
  private BrokerApi broker;
  private MessageQueue queue;

  @BeforeEach
  void connect() {
    broker = rig.broker();
    queue = broker.createQueue();
  }

  @Test
  void theGroupsLimitHoldsWhenTheConsumerNamesNone() {
    String config = "{\"groupName\":\"%s\",\"retryMaxTimes\":1}".formatted(group);
    broker.call(Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP).body(config)).ok();
    broker.send(queue, "poison");
    var original = (MessageClientExt) first(queue);

    // A newer client always names a limit.
    broker.call(sendBack(group, original, 0).version(0)).ok();
    broker.call(sendBack(group, first(retries), 0).version(0)).ok();

    assertThat(first(deadLetters).getProperties())
        .containsEntry("RETRY_TOPIC", queue.getTopic())
        .containsEntry("ORIGIN_MESSAGE_ID", original.getOffsetMsgId());
    assertThat(bodies(broker.read(retries))).containsExactly("poison");
  }

  @Test
  void anOffsetWithoutAMessageIsRefused() {
    broker.send(queue, "poison");

    broker
        .call(sendBack(group, first(queue), 0).with("offset", 1L << 50))
        .expect(ResponseCode.SYSTEM_ERROR);
  }

  @Test
  void theLargestBodyWithLargePropertiesSurvivesALevelARetryAndTheDeadLetterTopic() {
    broker.call(largestBody(LEVEL, Hurried.LEVEL_OF_1_S, LARGE_PROPERTY_BYTES)).ok();

    assertWhole(failTwice(), LARGE_PROPERTY_BYTES);
  }

  @Test
  @Differs("Stock accepts a timer that is too large for it to read back, and drops it.")
  void theLargestTimerThatIsAcceptedSurvivesThemToo() {
    MessageQueue elsewhere = broker.createQueue();
    int length = Short.MAX_VALUE;
    for (; length > LARGE_PROPERTY_BYTES; length--) {
      Frame reply = broker.call(largestBody(DELAY_MS, 1_000, length).on(elsewhere).body("small"));
      if (reply.code() == ResponseCode.SUCCESS) {
        break;
      }
      reply.expect(ResponseCode.MESSAGE_ILLEGAL);
    }

    broker.call(largestBody(DELAY_MS, 1_000, length)).ok();

    assertWhole(failTwice(), length);
  }

  private Request largestBody(String delay, int value, int propertyBytes) {
    return Requests.send(
            queue, "", Map.of(delay, Integer.toString(value), "large", "p".repeat(propertyBytes)))
        .body(LARGEST_BODY);
  }

  private static void assertWhole(MessageExt message, int propertyBytes) {
    assertThat(Arrays.mismatch(message.getBody(), LARGEST_BODY))
        .as("the first wrong byte")
        .isEqualTo(-1);
    assertThat(message.getUserProperty("large")).isEqualTo("p".repeat(propertyBytes));
  }

  /** Returns the dead letter. */
  private MessageExt failTwice() {
    broker.call(sendBack(group, first(queue), 0).with("maxReconsumeTimes", 1)).ok();
    broker.call(sendBack(group, first(retries), 0).with("maxReconsumeTimes", 1)).ok();
    return first(deadLetters);
  }

  private MessageExt first(MessageQueue from) {
    return broker.read(from, 1).get(0);
  }
}
