package io.basaltmq.compat.reliability;

import static io.basaltmq.compat.reliability.FrozenStore.DELAYED;
import static io.basaltmq.compat.reliability.FrozenStore.DELETED;
import static io.basaltmq.compat.reliability.FrozenStore.EXPIRED;
import static io.basaltmq.compat.reliability.FrozenStore.ORDERS;
import static io.basaltmq.compat.reliability.FrozenStore.ORDER_BODIES;
import static io.basaltmq.compat.reliability.FrozenStore.POPPED;
import static io.basaltmq.compat.reliability.FrozenStore.POPPERS;
import static io.basaltmq.compat.reliability.FrozenStore.PRODUCERS;
import static io.basaltmq.compat.reliability.FrozenStore.PULLERS;
import static io.basaltmq.compat.reliability.FrozenStore.READER;
import static io.basaltmq.compat.reliability.FrozenStore.RECREATED;
import static io.basaltmq.compat.reliability.FrozenStore.SEGMENT_BYTES;
import static io.basaltmq.compat.reliability.FrozenStore.TRANSACTED;
import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Popper.Popped;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.StoreFiles;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Every later version must open these stores. If this fails, mend the broker: the archives never
 * change.
 */
@OursOnly("it opens our format")
class FrozenStoreIT {
  private static final int BROKER_STATUS = 20021;

  @RegisterExtension final Rig rig = new Rig();

  private Properties facts;
  private BrokerApi broker;

  @ParameterizedTest
  @EnumSource
  void formatOneOpensAsItIs(FrozenStore kind) throws IOException {
    Server server = unpack(kind);

    server.start();

    assertThat(server.output()).doesNotContainIgnoringCase("rebuil");
    checkEverything(server);
  }

  @ParameterizedTest
  @EnumSource
  void formatOneOpensWithoutItsIndexes(FrozenStore kind) throws IOException {
    Server server = unpack(kind);
    Scratch.deleteTree(server.storeDirectory().resolve("basalt-index"));

    server.start();

    assertThat(server.output()).containsIgnoringCase("rebuil");
    checkEverything(server);
  }

  private Server unpack(FrozenStore kind) throws IOException {
    Server server = rig.prepare(kind.broker().with("transactionTimeOut", 0));
    facts = StoreArchive.unpack(kind.resource(1), server.storeDirectory());
    assertThat(StoreFiles.of(server).segments().get(0))
        .hasFileName("%020d".formatted(SEGMENT_BYTES));
    return server;
  }

  private void checkEverything(Server server) {
    broker = Login.ROOT.on(rig, server);
    checkTopicsAndGroups();
    checkUser(server);
    checkMessages();
    checkPops();
    checkTimers();
    checkTransactions();
    assertThat(broker.send(ORDERS, "next")).isEqualTo(ORDER_BODIES.size());
    assertThat(broker.send(EXPIRED, "next")).isEqualTo(5);
    assertThat(ServerLogs.errorsOfBroker(server)).isEmpty();
  }

  private void checkTopicsAndGroups() {
    assertThat(
            broker
                .call(Request.of(RequestCode.GET_TOPIC_CONFIG).with("topic", ORDERS.getTopic()))
                .ok()
                .json())
        .containsEntry("writeQueueNums", 3);
    assertThat(
            broker
                .call(Request.of(RequestCode.GET_SUBSCRIPTIONGROUP_CONFIG).with("group", PULLERS))
                .ok()
                .json())
        .containsEntry("retryMaxTimes", 7);
    assertThat(broker.committed(PULLERS, ORDERS)).hasValue(9);
    assertThat(broker.committed(PULLERS, EXPIRED)).hasValue(5);
    assertThat(broker.minOffset(EXPIRED)).isEqualTo(5);

    broker.call(Requests.pull(DELETED, 0)).expect(ResponseCode.TOPIC_NOT_EXIST);
    assertThat(bodies(broker.read(RECREATED))).containsExactly("new");
    assertThat(answer(Requests.queryByKey(RECREATED.getTopic(), "key"))).containsExactly("new");
    assertThat(broker.committed(PULLERS, RECREATED)).isEmpty();
  }

  private void checkUser(Server server) {
    Request pull = Requests.pull(ORDERS, 0).with("consumerGroup", PULLERS);
    BrokerApi reader = READER.on(rig, server);
    reader.call(pull).ok();
    reader.call(Requests.send(ORDERS, "refused")).expect(ResponseCode.NO_PERMISSION);
    new Login(READER.name(), "wrong").on(rig, server).call(pull).expect(ResponseCode.NO_PERMISSION);
  }

  private void checkMessages() {
    List<MessageExt> orders = broker.read(ORDERS);
    assertThat(bodies(orders)).isEqualTo(ORDER_BODIES);
    assertThat(orders.get(7).getProperties())
        .containsAllEntriesOf(Map.of("KEYS", "key-7", "TAGS", "common", "colour", "red"));
    for (int i = 0; i < orders.size(); i++) {
      assertThat(answer(Requests.queryByKey(ORDERS.getTopic(), "key-" + i)))
          .containsExactly(ORDER_BODIES.get(i));
    }
    assertThat(broker.call(Requests.pull(ORDERS, 0).with("subscription", "rare")).ok().messages())
        .map(MessageExt::getQueueOffset)
        .containsExactly(0L, 10L, 20L, 30L);
    long logOffset = Long.parseLong(facts.getProperty("order-0.logOffset"));
    assertThat(answer(Requests.viewMessage(ORDERS.getTopic(), logOffset)))
        .containsExactly(ORDER_BODIES.get(0));
  }

  private void checkPops() {
    var popper = new Popper(broker, POPPERS, POPPED.getTopic());
    assertThat(broker.committed(POPPERS, POPPED)).hasValue(1);

    popper.ack(
        new Popped(
            broker.read(POPPED).get(1), POPPED.getTopic(), facts.getProperty("popped-1.handle")));

    assertThat(popper.await(3, popper.request(Popper.LONG_MILLIS)))
        .map(popped -> popped.body() + " after " + popped.message().getReconsumeTimes())
        .containsExactlyInAnyOrder("popped-3 after 1", "popped-4 after 0", "popped-5 after 0");
    assertThat(popper.pop(Popper.LONG_MILLIS)).isEmpty();
  }

  private void checkTimers() {
    assertThat(pending("timers")).isEqualTo(2);
    recall("fired").expect(ResponseCode.ILLEGAL_OPERATION);
    recall("carried").ok();
    recall("pending").ok();
    eventually(() -> assertThat(pending("timers")).isZero());
    assertThat(bodies(broker.read(DELAYED))).containsExactly("fired");
  }

  private void checkTransactions() {
    assertThat(pending("transactions")).isEqualTo(2);
    assertThat(bodies(broker.read(TRANSACTED))).containsExactly("committed");
    broker.call(half("committed").commit()).expect(ResponseCode.ILLEGAL_OPERATION);
    broker.call(half("rolled-back").commit()).expect(ResponseCode.ILLEGAL_OPERATION);

    // Nothing is checked, or given up on, while its group has no producer.
    broker.call(Half.heartbeat(PRODUCERS)).ok();
    assertThat(List.of(broker.wire().nextRequest(), broker.wire().nextRequest()))
        .flatMap(check -> bodies(check.messages()))
        .containsExactlyInAnyOrder("carried", "open");
    broker.call(half("carried").commit()).ok();
    broker.call(half("open").commit()).ok();
    assertThat(bodies(broker.read(TRANSACTED, 3))).containsExactly("committed", "carried", "open");
  }

  private List<String> answer(Request request) {
    return bodies(broker.call(request).ok().messages());
  }

  private Frame recall(String timer) {
    return broker.call(Timers.recall(DELAYED, facts.getProperty("timer." + timer)));
  }

  /** As its producer was told. */
  private Half half(String name) {
    String[] told = facts.getProperty("half." + name).split(" ", -1);
    return new Half(
        PRODUCERS,
        TRANSACTED.getTopic(),
        told[0],
        Long.parseLong(told[1]),
        Long.parseLong(told[2]));
  }

  private long pending(String store) {
    return broker.call(Request.of(BROKER_STATUS)).ok().json().getJSONArray("stores").stream()
        .map(JSONObject.class::cast)
        .filter(status -> status.getString("name").equals(store))
        .findFirst()
        .orElseThrow()
        .getLong("pending");
  }
}
