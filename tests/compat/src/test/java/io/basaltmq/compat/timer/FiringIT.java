package io.basaltmq.compat.timer;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Timers.DELAY_MS;
import static io.basaltmq.compat.support.Timers.DELIVER_MS;
import static io.basaltmq.compat.support.Timers.deliveredBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Timers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FiringIT {
  @RegisterExtension final Rig rig = Rig.hurried();

  private BrokerApi broker;
  private MessageQueue queue;

  @BeforeEach
  void connect() {
    broker = rig.broker();
    queue = broker.createQueue();
  }

  @Test
  @Differs("Stock rounds a due time down.")
  void noTimerIsSeenBeforeItsMillisecond() {
    int count = 50;
    long first = System.currentTimeMillis() + 500;
    for (int i = count - 1; i >= 0; i--) {
      long dueAt = first + 13L * i;
      broker.call(Timers.set(queue, Long.toString(dueAt), DELIVER_MS, dueAt)).ok();
    }

    for (int next = 0; next < count; ) {
      List<MessageExt> pulled = broker.call(Requests.longPoll(queue, next)).ok().messages();
      long now = System.currentTimeMillis();
      assertThat(pulled)
          .isNotEmpty()
          .allSatisfy(
              timer ->
                  assertThat(timer.getStoreTimestamp())
                      .isBetween(Long.parseLong(body(timer)), now));
      assertThat(pulled).allMatch(timer -> body(timer).equals(timer.getProperty("TIMER_OUT_MS")));
      next += pulled.size();
    }
  }

  @Test
  @Differs("Stock delivers the timers of one instant on several threads.")
  void timersOfOneDueTimeKeepTheirOrder() {
    long dueAt = System.currentTimeMillis() + 1_000;
    List<String> sent = numbered("m", 500);

    sent.forEach(body -> broker.call(Timers.set(queue, body, DELIVER_MS, dueAt)).ok());

    assertThat(bodies(broker.read(queue, sent.size()))).isEqualTo(sent);
  }

  @Test
  void twoTimersWithOneIdAndDueTimeBothFire() {
    long dueAt = System.currentTimeMillis() + 1_000;
    Map<String, String> same = Map.of("UNIQ_KEY", "one-id", DELIVER_MS, Long.toString(dueAt));

    broker.call(Requests.send(queue, "first", same)).ok();
    broker.call(Requests.send(queue, "second", same)).ok();

    assertThat(deliveredBy(broker, queue, dueAt)).containsExactlyInAnyOrder("first", "second");
  }

  @Test
  @Differs("Stock delivers it at once.")
  void aReceivedTimerThatIsGivenANewTimeWaitsForIt() {
    broker.call(Timers.set(queue, "timer", DELAY_MS, 300)).ok();
    Map<String, String> properties = new HashMap<>(broker.read(queue, 1).get(0).getProperties());
    long dueAt = System.currentTimeMillis() + 1_000;
    properties.put(DELIVER_MS, Long.toString(dueAt));

    broker.call(Requests.send(queue, "again", properties)).ok();

    assertThat(broker.read(queue, 2).get(1).getStoreTimestamp()).isGreaterThanOrEqualTo(dueAt);
  }

  @Test
  @Differs("Stock delivers to whichever topic has the name by then.")
  void aDeletedTopicsTimersNeverReachItsSuccessor() {
    long dueAt = System.currentTimeMillis() + 2_000;
    broker.call(Timers.set(queue, "old", DELIVER_MS, dueAt)).ok();

    broker
        .call(Request.of(RequestCode.DELETE_TOPIC_IN_BROKER).with("topic", queue.getTopic()))
        .ok();
    broker.call(Requests.createTopic(queue.getTopic(), 1)).ok();
    broker.call(Timers.set(queue, "new", DELIVER_MS, dueAt)).ok();

    assertThat(deliveredBy(broker, queue, dueAt)).containsExactly("new");
  }

  @Test
  @Differs("Stock takes it as an order to delete a timer.")
  void aDeleteMessageIsRefused() {
    Map<String, String> properties = Map.of(DELAY_MS, "5000", "TIMER_DEL_UNIQKEY", "some-id");

    broker
        .call(Requests.send(queue, "delete", properties))
        .expect(ResponseCode.REQUEST_CODE_NOT_SUPPORTED);
  }
}
