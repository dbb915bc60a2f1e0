package io.basaltmq.compat.config;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Configs;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Expiry;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Settings that a running broker obeys from the reply to their update on. */
@Differs("Stock reads several of these only at its start, and its companion keys stop timers.")
@Tag("slow")
class LiveSettingsIT {
  @RegisterExtension final Rig rig = new Rig();

  private Server server;
  private BrokerApi broker;
  private Configs config;

  @BeforeEach
  void startBroker() {
    server = rig.start(Specs.smallSegments());
    broker = rig.broker(server);
    config = Configs.ofBroker(rig.connect(server));
  }

  @Test
  void sendingAndStoringObeyAtOnce() {
    permissionsApply();
    autoCreationApplies();
    theSizeLimitApplies();
    theFlushModeApplies();
    retentionApplies();
  }

  @Test
  void timersAndTransactionsObeyAtOnce() {
    timerSettingsApply();
    transactionSettingsApply();
    companionKeysStopNothing(
        "timerStopEnqueue=true",
        "timerRocksDBStopScan=false",
        "transWriteOriginTransHalfEnable=false",
        "timerRocksDBEnable=true",
        "transRocksDBEnable=true");
    companionKeysStopNothing(
        "timerStopEnqueue=true",
        "timerRocksDBStopScan=true",
        "transWriteOriginTransHalfEnable=true",
        "timerRocksDBEnable=false",
        "transRocksDBEnable=false");
  }

  private void permissionsApply() {
    MessageQueue queue = broker.createQueue();
    // As in RocketMQ, only an ordered topic refuses sends. For others, routes steer producers away.
    broker.call(Requests.createTopic(queue.getTopic(), 1).with("order", true)).ok();
    broker.send(queue, "first");

    set("brokerPermission=4");
    broker.call(Requests.send(queue, "refused")).expect(ResponseCode.NO_PERMISSION);
    broker.call(Requests.pull(queue, 0)).ok();
    JSONObject route = rig.nameServer(rig.sideNameServer()).route(queue.getTopic()).ok().json();
    assertThat(route.getJSONArray("queueDatas").getJSONObject(0)).containsEntry("perm", 4);

    set("brokerPermission=2");
    broker.send(queue, "second");
    broker.call(Requests.pull(queue, 0)).expect(ResponseCode.NO_PERMISSION);

    set("brokerPermission=6");
    assertThat(Messages.bodies(broker.read(queue))).containsExactly("first", "second");
  }

  private void autoCreationApplies() {
    Request send = Requests.send(Rig.queue(Names.unique("new"), 0), "creates");
    set("autoCreateTopicEnable=false");
    broker.call(send).expect(ResponseCode.TOPIC_NOT_EXIST);
    set("autoCreateTopicEnable=true");
    broker.call(send).ok();
  }

  private void theSizeLimitApplies() {
    MessageQueue queue = broker.createQueue();
    set("maxMessageSize=1000");
    broker.call(Requests.send(queue, "x".repeat(1_000))).ok();
    broker.call(Requests.send(queue, "x".repeat(1_001))).expect(ResponseCode.MESSAGE_ILLEGAL);
    // Above the limit that the broker started with.
    set("maxMessageSize=300000");
    broker.call(Requests.send(queue, "x".repeat(300_000))).ok();
  }

  private void theFlushModeApplies() {
    MessageQueue queue = broker.createQueue();
    // With nobody waiting, nothing is synced for an hour.
    set("flushDiskType=ASYNC_FLUSH", "flushIntervalCommitLog=3600000");
    broker.send(queue, "not synced");
    assertThat(unsynced()).isNotEqualTo("0 B");

    set("flushDiskType=SYNC_FLUSH", "syncFlushTimeout=20000");
    broker.send(queue, "synced");
    assertThat(unsynced()).isEqualTo("0 B");
    set("flushDiskType=ASYNC_FLUSH", "flushIntervalCommitLog=500");
  }

  private String unsynced() {
    return broker
        .call(Request.of(RequestCode.GET_BROKER_RUNTIME_INFO))
        .ok()
        .json()
        .getJSONObject("table")
        .getString("remainHowManyDataToFlush");
  }

  private void retentionApplies() {
    MessageQueue queue = broker.createQueue();
    broker.sendAll(queue, Messages.numbered("old", 12, Specs.SMALL_SEGMENT_BYTES / 10));
    assertThat(broker.minOffset(queue)).isZero();

    set("fileReservedTime=0", "deleteWhen=" + Expiry.EVERY_HOUR, "cleanResourceInterval=100");

    Expiry.deleteAllSoFar(server, broker);
    eventually(() -> assertThat(broker.minOffset(queue)).isEqualTo(12));
  }

  private void timerSettingsApply() {
    MessageQueue queue = broker.createQueue();
    String handle =
        broker.call(Timers.set(queue, "far", Timers.DELAY_SEC, 600)).ok().field("recallHandle");

    set("timerMaxDelaySec=60", "recallMessageEnable=false");
    broker
        .call(Timers.set(queue, "too far", Timers.DELAY_SEC, 600))
        .expect(ResponseCode.MESSAGE_ILLEGAL);
    broker.call(Timers.recall(queue, handle)).expect(ResponseCode.NO_PERMISSION);

    set("timerWheelEnable=false");
    broker
        .call(Timers.set(queue, "refused", Timers.DELAY_MS, 100))
        .expect(ResponseCode.SYSTEM_ERROR);

    set(
        "timerWheelEnable=true",
        "recallMessageEnable=true",
        "timerMaxDelaySec=3600",
        "messageDelayLevel=1h 1h 1h 1h 1h 1s");
    broker.call(Timers.recall(queue, handle)).ok();
    // The sixth level was two minutes.
    broker.call(Timers.set(queue, "by level", Timers.LEVEL, 6)).ok();
    assertThat(Messages.bodies(broker.read(queue, 1))).containsExactly("by level");
  }

  private void transactionSettingsApply() {
    MessageQueue queue = broker.createQueue();
    String group = Names.unique("producers");
    set("rejectTransactionMessage=true");
    broker
        .call(Half.request(group, queue, "key", "refused", Map.of()))
        .expect(ResponseCode.NO_PERMISSION);

    // On the defaults, the third check would come after more than a minute.
    set(
        "rejectTransactionMessage=false",
        "transactionTimeOut=100",
        "transactionCheckInterval=100",
        "transactionCheckMax=1000");
    BrokerApi producer = producerOf(group);
    Half half = Half.send(producer, group, queue, "asked about");
    eventuallyChecked(producer, half, 3);
    producer.call(half.commit()).ok();
    assertThat(Messages.bodies(broker.read(queue, 1))).containsExactly("asked about");
  }

  private void companionKeysStopNothing(String... lines) {
    MessageQueue queue = broker.createQueue();
    String group = Names.unique("producers");
    Half before = Half.send(broker, group, queue, "half before");
    broker.call(Timers.set(queue, "timer before", Timers.DELAY_MS, 500)).ok();

    config.update(lines).ok();

    broker.call(Timers.set(queue, "timer after", Timers.DELAY_MS, 100)).ok();
    Half after = Half.send(broker, group, queue, "half after");
    BrokerApi producer = producerOf(group);
    for (Half half : List.of(before, after)) {
      eventuallyChecked(producer, half, 1);
      producer.call(half.commit()).ok();
    }
    assertThat(Messages.bodies(broker.read(queue, 4)))
        .containsExactlyInAnyOrder("half before", "timer before", "half after", "timer after");
  }

  private BrokerApi producerOf(String group) {
    BrokerApi producer = rig.broker(server);
    producer.call(Half.heartbeat(group)).ok();
    return producer;
  }

  private static void eventuallyChecked(BrokerApi producer, Half half, int times) {
    List<String> asked = new ArrayList<>();
    eventually(
        () -> {
          asked.add(Half.askedAboutIn(producer.wire().nextRequest()).id());
          assertThat(asked).filteredOn(half.id()::equals).hasSize(times);
        });
  }

  /** Updates keys that need no restart, so the reply has nothing to say and they read back. */
  private void set(String... lines) {
    assertThat(config.update(lines).ok().remark()).isNullOrEmpty();
    assertThat(config.read())
        .containsAllEntriesOf(MixAll.string2Properties(String.join("\n", lines)));
  }
}
