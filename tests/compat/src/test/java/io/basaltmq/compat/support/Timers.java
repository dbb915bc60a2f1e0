package io.basaltmq.compat.support;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/** The properties and requests of timers and retries. */
public final class Timers {
  public static final String DELIVER_MS = "TIMER_DELIVER_MS";
  public static final String DELAY_MS = "TIMER_DELAY_MS";
  public static final String DELAY_SEC = "TIMER_DELAY_SEC";
  public static final String LEVEL = "DELAY";

  private Timers() {}

  /** A send with a new unique key, as a client would make it. */
  public static Request set(MessageQueue queue, String body, String property, long value) {
    return Requests.send(
        queue, body, Map.of(property, Long.toString(value), "UNIQ_KEY", Names.unique("key")));
  }

  public static Request recall(MessageQueue queue, String handle) {
    return Request.of(RequestCode.RECALL_MESSAGE)
        .with("producerGroup", "wire-producer")
        .with("topic", queue.getTopic())
        .with("recallHandle", handle);
  }

  /** Level 0 leaves the back-off to the broker. */
  public static Request sendBack(String group, MessageExt failed, int level) {
    return Request.of(RequestCode.CONSUMER_SEND_MSG_BACK)
        .with("group", group)
        .with("offset", failed.getCommitLogOffset())
        .with("originTopic", failed.getTopic())
        .with("delayLevel", level)
        .with("unitMode", false);
  }

  public static long pendingIn(BrokerApi broker) {
    return broker
        .call(Request.of(RequestCode.GET_TIMER_METRICS))
        .ok()
        .json()
        .getJSONObject("timingCount")
        .values()
        .stream()
        .mapToLong(count -> ((JSONObject) count).getLongValue("count"))
        .sum();
  }

  /** All that the queue holds once a later timer has shown that {@code dueAt} is dealt with. */
  public static List<String> deliveredBy(BrokerApi broker, MessageQueue queue, long dueAt) {
    String last = Names.unique("last");
    long after = Math.max(dueAt, System.currentTimeMillis()) + 100 + 2L * Hurried.EARLY_MILLIS;
    broker.call(set(queue, last, DELIVER_MS, after)).ok();
    eventually(() -> assertThat(bodies(broker.read(queue))).contains(last));
    return bodies(broker.read(queue)).stream().filter(body -> !body.equals(last)).toList();
  }
}
