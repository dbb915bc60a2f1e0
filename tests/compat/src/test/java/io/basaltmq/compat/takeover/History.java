package io.basaltmq.compat.takeover;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONArray;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/** A little of everything, written to a RocketMQ broker, and what its successor must then show. */
final class History {
  private static final int SOON_SECONDS = 12;
  private static final int LEVEL_OF_1_S = 1;
  private static final int LEVEL_SOON = 2;
  private static final int LEVEL_OF_1_H = 3;

  private final Rig rig;
  private final boolean hasTimers;
  private final String group = Names.unique("group");
  private final String producers = Names.unique("producers");
  private final List<String> delivered = new ArrayList<>();
  private final List<String> committed = new ArrayList<>();
  private MessageQueue expired;
  private MessageQueue plain;
  private MessageQueue deleted;
  private MessageQueue recreated;
  private MessageQueue delayed;
  private MessageQueue transacted;
  private List<MessageExt> plainMessages;
  private String farHandle;
  private Half open;
  private long lastDueAt;

  History(Rig rig, Product writer) {
    this.rig = rig;
    this.hasTimers = writer == Product.STOCK;
  }

  static ServerSpec broker(Product product) {
    return Hurried.of(Specs.smallSegments(product))
        .with("messageDelayLevel", "1s " + SOON_SECONDS + "s 1h")
        .with("transactionCheckMax", 1000)
        .with("flushConsumerOffsetInterval", 200)
        .with("mappedFileSizeConsumeQueue", 200)
        .with("haSendHeartbeatInterval", 500);
  }

  /** Fills the first segment, which the test may then delete as retention would. */
  void writeOldPart(Server stock) {
    BrokerApi broker = rig.broker(stock);
    expired = broker.createQueue();
    broker.sendAll(expired, numbered("expired", 23));
    broker.call(Requests.commit(group(broker), expired, 23)).ok();
    broker.sendAll(broker.createQueue(), numbered("filler", 12, 100_000));
  }

  void writeRest(Server stock) {
    BrokerApi broker = rig.broker(stock);
    writeTopics(broker);
    writeTransactions(broker, rig.broker(stock));
    writeDelays(broker);
  }

  private String group(BrokerApi broker) {
    broker
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"%s\",\"retryMaxTimes\":7}".formatted(group)))
        .ok();
    return group;
  }

  private void writeTopics(BrokerApi broker) {
    plain = Rig.queue(broker.createTopic(3), 2);
    for (String body : numbered("plain", 25)) {
      broker.send(
          plain, body, Map.of("KEYS", body, "TAGS", "tag", "UNIQ_KEY", Names.unique("key")));
    }
    plainMessages = broker.read(plain, 25);
    broker.call(Requests.commit(group, plain, 9)).ok();

    deleted = broker.createQueue();
    recreated = Rig.queue(broker.createTopic(2), 0);
    for (MessageQueue queue : List.of(deleted, recreated, Rig.queue(recreated.getTopic(), 1))) {
      broker.sendAll(queue, numbered("old", 4));
    }
    for (MessageQueue queue : List.of(deleted, recreated)) {
      broker
          .call(Request.of(RequestCode.DELETE_TOPIC_IN_BROKER).with("topic", queue.getTopic()))
          .ok();
    }
    broker.call(Requests.createTopic(recreated.getTopic(), 2)).ok();
    broker.sendAll(recreated, numbered("new", 2));
  }

  private void writeTransactions(BrokerApi broker, BrokerApi asked) {
    transacted = broker.createQueue();
    broker.call(Half.send(broker, producers, transacted, "rolled back").rollback()).ok();
    broker.call(Half.send(broker, producers, transacted, "committed").commit()).ok();
    Half.send(broker, producers, transacted, "committed when checked");
    open = Half.send(broker, producers, transacted, "open");
    asked.call(Half.heartbeat(producers)).ok();
    Frame check;
    do {
      check = asked.wire().nextRequest();
    } while (!bodies(check.messages()).contains("committed when checked"));
    broker.call(Half.askedAboutIn(check).commit().with("fromTransactionCheck", true)).ok();
    asked.wire().close();
    committed.addAll(List.of("committed", "committed when checked"));
    assertThat(bodies(broker.read(transacted, 2))).isEqualTo(committed);
  }

  private void writeDelays(BrokerApi broker) {
    delayed = broker.createQueue();
    set(broker, "level, delivered", Timers.LEVEL, LEVEL_OF_1_S);
    if (hasTimers) {
      set(broker, "timer, delivered", Timers.DELAY_MS, 1000);
    }
    broker.awaitEnd(delayed, delivered.size());

    broker.call(Timers.set(delayed, "level, in an hour", Timers.LEVEL, LEVEL_OF_1_H)).ok();
    set(broker, "level, soon", Timers.LEVEL, LEVEL_SOON);
    broker.call(Timers.sendBack(group, plainMessages.get(0), LEVEL_SOON)).ok();
    if (hasTimers) {
      farHandle =
          broker
              .call(Timers.set(delayed, "timer, in an hour", Timers.DELAY_SEC, 3600))
              .ok()
              .field("recallHandle");
      broker
          .call(
              Timers.recall(
                  delayed,
                  broker
                      .call(Timers.set(delayed, "timer, recalled", Timers.DELAY_SEC, SOON_SECONDS))
                      .ok()
                      .field("recallHandle")))
          .ok();
      // The same bytes twice, as when a producer sends one object again at once.
      Request twin = Timers.set(delayed, "timer, soon", Timers.DELAY_SEC, SOON_SECONDS);
      for (int i = 0; i < 2; i++) {
        broker.call(twin).ok();
        delivered.add("timer, soon");
      }
    }
    lastDueAt = System.currentTimeMillis() + 1000 * SOON_SECONDS;
  }

  private void set(BrokerApi broker, String body, String property, long value) {
    broker.call(Timers.set(delayed, body, property, value)).ok();
    delivered.add(body);
  }

  /** Returns once RocketMQ appends nothing by itself any more. */
  void quiet(BrokerApi broker) {
    broker
        .call(Request.of(RequestCode.UPDATE_BROKER_CONFIG).body("transactionCheckInterval=3600000"))
        .ok();
    Patience.untilAfter(lastDueAt + 1000);
    broker.awaitEnd(delayed, delivered.size());
  }

  /** What a slave shows too. */
  void assertMessages(BrokerApi broker) {
    assertThat(broker.read(plain))
        .map(History::identity)
        .isEqualTo(plainMessages.stream().map(History::identity).toList());
    assertThat(broker.call(Requests.pull(plain, 3).with("subscription", "tag")).ok().messages())
        .hasSize(22);
    assertThat(
            bodies(broker.call(Requests.queryByKey(plain.getTopic(), "plain-7")).ok().messages()))
        .containsExactly("plain-7");
    assertThat(broker.committed(group, plain)).hasValue(9);
    assertThat(
            broker
                .call(Request.of(RequestCode.GET_SUBSCRIPTIONGROUP_CONFIG).with("group", group))
                .ok()
                .json()
                .getIntValue("retryMaxTimes"))
        .isEqualTo(7);
    assertThat(
            broker
                .call(Request.of(RequestCode.GET_TOPIC_CONFIG).with("topic", plain.getTopic()))
                .ok()
                .json()
                .getIntValue("writeQueueNums"))
        .isEqualTo(3);
    assertThat(broker.maxOffset(expired)).isEqualTo(23);
    assertThat(broker.committed(group, expired)).hasValue(23);
    assertThat(bodies(broker.read(recreated))).isEqualTo(numbered("new", 2));
  }

  /** After a clean stop, RocketMQ's own queues tell what it has deleted. */
  void assertDeletedStaysSo(BrokerApi broker) {
    broker.call(Requests.pull(deleted, 0)).expect(ResponseCode.TOPIC_NOT_EXIST);
    assertThat(broker.maxOffset(Rig.queue(recreated.getTopic(), 1))).isZero();
  }

  /** Waits for what is soon due. */
  void assertPending(BrokerApi broker) {
    assertThat(Timers.deliveredBy(broker, delayed, lastDueAt + 1000))
        .filteredOn(body -> !body.startsWith("last"))
        .containsExactlyInAnyOrderElementsOf(delivered);
    assertThat(broker.read(Rig.queue("%RETRY%" + group, 0)))
        .singleElement()
        .satisfies(
            retry -> {
              assertThat(body(retry)).isEqualTo("plain-0");
              assertThat(retry.getReconsumeTimes()).isEqualTo(1);
            });
    assertThat(bodies(broker.read(transacted))).isEqualTo(committed);
    eventually(
        () ->
            assertThat(pendingIn(broker))
                .containsExactly(farHandle == null ? 1L : 2L, open == null ? 0L : 1L));
  }

  /** Uses what RocketMQ had told the producer. */
  void settleTheRest(BrokerApi broker) {
    broker.call(Half.heartbeat(producers)).ok();
    assertThat(bodies(broker.wire().nextRequest().messages())).containsExactly("open");
    broker.call(open.commit()).ok();
    committed.add("open");
    open = null;
    if (farHandle != null) {
      broker.call(Timers.recall(delayed, farHandle)).ok();
      farHandle = null;
    }
  }

  /** How many timers are pending and how many transactions are open. */
  static List<Long> pendingIn(BrokerApi broker) {
    JSONArray stores = broker.call(Request.of(20021)).ok().json().getJSONArray("stores");
    return List.of(
        stores.getJSONObject(1).getLong("pending"), stores.getJSONObject(2).getLong("pending"));
  }

  private static List<?> identity(MessageExt message) {
    return List.of(
        body(message),
        message.getQueueOffset(),
        message.getCommitLogOffset(),
        message.getStoreHost(),
        message.getProperties());
  }
}
