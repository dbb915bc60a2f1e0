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
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Expiry;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Popper.Popped;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.StoreFiles;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.Checkout;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes the archives that {@link FrozenStoreIT} opens. Run it once for each new format number. */
@EnabledIfSystemProperty(named = "stores.freeze", matches = "true")
@OursOnly("it writes our format")
class FreezeStoreIT {
  private static final Duration FAR = Duration.ofDays(60 * 365);

  /** Over before any test opens the store, which therefore behaves the same in any year. */
  private static final int INVISIBLE_MILLIS = 1_000;

  @RegisterExtension final Rig rig = new Rig();

  private final Properties facts = new Properties();
  private BrokerApi broker;

  @ParameterizedTest
  @EnumSource
  void freeze(FrozenStore kind) throws IOException {
    Server server =
        rig.start(
            kind.broker()
                .with("timerMaxDelaySec", FAR.plusDays(1).toSeconds())
                .with("fileReservedTime", 1)
                .with("deleteWhen", Expiry.EVERY_HOUR)
                .with("cleanResourceInterval", 100));
    int format =
        Integer.parseInt(
            Files.readString(server.storeDirectory().resolve("config/basalt-format")).strip());
    Path archive =
        Checkout.root().resolve("tests/compat/src/test/resources").resolve(kind.resource(format));
    assertThat(archive).as("a frozen store is never written again").doesNotExist();
    broker = Login.ROOT.on(rig, server);

    writeFirstSegment();
    writeMessages();
    writePending();
    Path first = StoreFiles.of(server).segments().get(0);
    Files.setLastModifiedTime(first, FileTime.from(Instant.now().minus(Duration.ofHours(2))));
    eventually(() -> assertThat(first).doesNotExist());
    writePops();

    assertThat(server.stop()).isEqualTo(143);
    StoreArchive.pack(server, facts, archive);
  }

  /** Retention takes it, so all of this is in the log only as carries. */
  private void writeFirstSegment() {
    broker.call(Requests.createTopic(ORDERS.getTopic(), 3)).ok();
    for (MessageQueue queue : List.of(EXPIRED, DELETED, RECREATED, POPPED, DELAYED, TRANSACTED)) {
      broker.call(Requests.createTopic(queue.getTopic(), 1)).ok();
    }
    for (String group : List.of(PULLERS, POPPERS, "wire-consumer")) {
      broker
          .call(
              Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                  .body("{\"groupName\":\"%s\",\"retryMaxTimes\":7}".formatted(group)))
          .ok();
    }
    broker
        .call(
            Request.of(RequestCode.AUTH_CREATE_USER)
                .with("username", READER.name())
                .body("{\"password\":\"%s\"}".formatted(READER.password())))
        .ok();
    READER.allow(broker, "Topic:" + ORDERS.getTopic(), "Sub");
    READER.allow(broker, "Group:" + PULLERS, "Sub");
    broker.sendAll(EXPIRED, numbered("expired", 5));
    broker.call(Requests.commit(PULLERS, EXPIRED, 5)).ok();
    setTimer("carried", FAR);
    assertThat(open("carried").logOffset()).isLessThan(SEGMENT_BYTES);

    MessageQueue filler = Rig.queue(ORDERS.getTopic(), 0);
    long end = 0;
    while (end < SEGMENT_BYTES) {
      end = broker.call(Requests.send(filler, Messages.padded("filler", 2_000))).ok().logOffset();
    }
  }

  private void writeMessages() {
    for (int i = 0; i < ORDER_BODIES.size(); i++) {
      broker.send(
          ORDERS,
          ORDER_BODIES.get(i),
          Map.of("KEYS", "key-" + i, "TAGS", i % 10 == 0 ? "rare" : "common", "colour", "red"));
    }
    facts.setProperty("order-0.logOffset", "" + broker.read(ORDERS).get(0).getCommitLogOffset());
    broker.call(Requests.commit(PULLERS, ORDERS, 9)).ok();

    for (MessageQueue queue : List.of(DELETED, RECREATED)) {
      numbered("old", 3).forEach(body -> broker.send(queue, body, Map.of("KEYS", "key")));
      broker.call(Requests.commit(PULLERS, queue, 1)).ok();
      broker.call(Requests.deleteTopic(queue.getTopic())).ok();
    }
    broker.call(Requests.createTopic(RECREATED.getTopic(), 1)).ok();
    broker.send(RECREATED, "new", Map.of("KEYS", "key"));
  }

  private void writePending() {
    setTimer("pending", FAR);
    setTimer("recalled", FAR);
    broker.call(Timers.recall(DELAYED, facts.getProperty("timer.recalled"))).ok();
    setTimer("fired", Duration.ofSeconds(1));
    broker.awaitEnd(DELAYED, 1);

    broker.call(open("committed").commit()).ok();
    broker.call(open("rolled-back").rollback()).ok();
    open("open");
  }

  /**
   * Of six, the first and the third are acknowledged, two are in flight, and two were never popped.
   */
  private void writePops() {
    broker.sendAll(POPPED, numbered("popped", 6));
    var popper = new Popper(broker, POPPERS, POPPED.getTopic());
    List<Popped> popped = popper.pop(popper.request(INVISIBLE_MILLIS).with("maxMsgNums", 4));
    long returnsAt = System.currentTimeMillis() + INVISIBLE_MILLIS;
    popper.ack(popped.get(0));
    popper.ack(popped.get(2));
    facts.setProperty("popped-1.handle", popped.get(1).handle());
    Patience.untilAfter(returnsAt);
  }

  private void setTimer(String name, Duration delay) {
    Frame reply = broker.call(Timers.set(DELAYED, name, Timers.DELAY_MS, delay.toMillis())).ok();
    facts.setProperty("timer." + name, reply.field("recallHandle"));
  }

  private Half open(String name) {
    Half half = Half.send(broker, PRODUCERS, TRANSACTED, name);
    facts.setProperty(
        "half." + name, half.id() + " " + half.queueOffset() + " " + half.logOffset());
    return half;
  }
}
