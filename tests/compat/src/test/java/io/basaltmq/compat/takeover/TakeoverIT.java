package io.basaltmq.compat.takeover;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Messages.padded;
import static io.basaltmq.compat.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.StoreFiles;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@OursOnly("RocketMQ writes the store, and we open it")
@Tag("slow")
class TakeoverIT {
  @SuppressWarnings("ImmutableEnumChecker") // Its map is.
  enum Form {
    FILES(Product.STOCK, Map.of()),
    ROCKSDB(
        Product.STOCK,
        Map.of(
            "storeType",
            "defaultRocksDB",
            "timerRocksDBEnable",
            true,
            "transRocksDBEnable",
            true,
            "transWriteOriginTransHalfEnable",
            false)),
    ONE_DATABASE(
        Product.STOCK,
        Map.of("storeType", "defaultRocksDB", "useSingleRocksDBForAllConfigs", true)),
    VERSION_2(Product.STOCK, Map.of("configManagerVersion", "v2")),
    OLD(Product.STOCK_4, Map.of());

    final Product product;
    final Map<String, ?> settings;

    Form(Product product, Map<String, ?> settings) {
      this.product = product;
      this.settings = settings;
    }
  }

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aKilledBrokersStoreIsTakenOver() throws IOException {
    takeOver(Form.FILES, true);
  }

  @ParameterizedTest
  @EnumSource(names = {"ROCKSDB", "OLD"})
  void soAreItsOtherForms(Form form) throws IOException {
    takeOver(form, true);
  }

  @ParameterizedTest
  @EnumSource(names = {"ONE_DATABASE", "VERSION_2", "OLD"})
  void aStoppedBrokersStoreIsTakenOver(Form form) throws IOException {
    takeOver(form, false);
  }

  private void takeOver(Form form, boolean killed) throws IOException {
    Server server = rig.start(History.broker(form.product).with(form.settings));
    var history = new History(rig, form.product);
    history.writeOldPart(server);
    history.writeRest(server);
    if (killed) {
      // RocketMQ first saves its offsets ten seconds after it starts.
      eventually(() -> assertThat(MigrateCheck.of(server).carried("offsets")).isEqualTo(2));
      server.kill();
    } else {
      server.stop();
    }
    StoreFiles files = StoreFiles.of(server);
    Files.delete(files.segmentAt(0));
    Map<Path, String> before = files.fingerprint();
    MigrateCheck check = MigrateCheck.of(server);
    assertThat(check.status()).isZero();
    assertThat(check.carried("transactions")).isEqualTo(1);
    assertThat(check.report().getString("ignoredSettings")).contains("maxHashSlotNum");
    assertThat(files.fingerprint()).isEqualTo(before);

    server.change(spec -> spec.withProduct(Product.BASALT));
    server.start();

    assertThat(server.output())
        .contains(
            "Imported ",
            "%d timers, %d delayed".formatted(check.carried("timers"), check.carried("delayed")));
    BrokerApi broker = rig.broker(server);
    history.assertMessages(broker);
    if (!killed) {
      history.assertDeletedStaysSo(broker);
    }
    history.assertPending(broker);

    server.kill();
    Scratch.deleteTree(server.storeDirectory().resolve("basalt-index"));
    server.start();

    assertThat(server.output()).doesNotContain("Import");
    broker = rig.broker(server);
    history.assertMessages(broker);
    if (!killed) {
      history.assertDeletedStaysSo(broker);
    }
    history.settleTheRest(broker);
    history.assertPending(broker);
    assertThat(files.fingerprint())
        .containsAllEntriesOf(
            Maps.filterKeys(
                before, file -> !file.startsWith("commitlog") && !file.endsWith("lock")));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatWasPoppedAndNotAcknowledgedReturns(boolean inRocksDb) {
    Server server =
        rig.start(
            Specs.broker(Product.STOCK)
                .with("popConsumerKVServiceEnable", inRocksDb)
                .with("popConsumerKVServiceInit", inRocksDb));
    BrokerApi stock = rig.broker(server);
    MessageQueue queue = stock.createQueue();
    var popper = new Popper(stock, queue.getTopic());
    stock
        .call(
            Request.of(RequestCode.SET_MESSAGE_REQUEST_MODE)
                .body(
                    "{\"topic\":\"%s\",\"consumerGroup\":\"%s\",\"mode\":\"POP\"}"
                        .formatted(popper.topic(), popper.group())))
        .ok();
    stock.sendAll(queue, List.of("retried", "acknowledged", "in flight"));
    assertThat(popper.pop(popper.request(3000).with("maxMsgNums", 1))).hasSize(1);
    popper.ack(popper.pop(Popper.LONG_MILLIS).get(0));
    stock.awaitEnd(Rig.queue("%RETRY%" + popper.group() + "_" + popper.topic(), 0), 1);
    stock.send(queue, "new");
    server.stop();

    server.change(spec -> spec.withProduct(Product.BASALT));
    server.start();

    Popper successor = popper.over(rig.broker(server));
    Set<String> returned = new HashSet<>();
    eventually(
        () -> {
          successor
              .pop(Popper.LONG_MILLIS)
              .forEach(
                  each ->
                      returned.add(each.body() + " from " + each.source().startsWith("%RETRY%")));
          assertThat(returned)
              .contains("retried from true", "in flight from false", "new from false");
        });
    assertThat(
            successor
                .broker()
                .call(Request.of(RequestCode.GET_ALL_MESSAGE_REQUEST_MODE))
                .ok()
                .text())
        .contains(popper.group(), "POP");
  }

  @Test
  void anImportThatIsKilledBeginsAgainAndDoublesNothing() throws IOException {
    int timers = 40_000;
    Server server = rig.start(Specs.broker(Product.STOCK));
    BrokerApi stock = rig.broker(server);
    MessageQueue queue = stock.createQueue();
    for (int sent = 0; sent < timers; sent += 200) {
      IntStream.range(0, 200)
          .mapToObj(
              i ->
                  stock
                      .wire()
                      .send(Timers.set(queue, padded("timer", 1000), Timers.DELAY_SEC, 3600)))
          .toList()
          .forEach(opaque -> stock.wire().replyTo(opaque).ok());
    }
    Half.send(stock, "producers", queue, "open");
    server.kill();
    server.change(spec -> spec.withProduct(Product.BASALT));
    // About a third of the way through the carries.
    Path grown = server.storeDirectory().resolve("commitlog/%020d".formatted(4L * (16 << 20)));
    assertThat(hasRecords(grown)).isFalse();

    server.launch();
    Awaitility.await()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Patience.LIMIT.multipliedBy(2))
        .until(() -> hasRecords(grown));
    server.kill();
    assertThat(server.output()).contains("Importing").doesNotContain("Imported");
    server.start();

    assertThat(server.output()).contains("Imported");
    assertThat(History.pendingIn(rig.broker(server))).containsExactly((long) timers, 1L);
  }

  @Test
  void whatCannotBeCarriedIsRefusedByNameAndNothingIsChanged() throws IOException {
    Server server = rig.start(Specs.smallSegments(Product.STOCK).with("brokerName", "a"));
    BrokerApi stock = rig.broker(server);
    stock
        .call(Requests.createTopic("Squeezed", 1).with("attributes", "+cleanup.policy=COMPACTION"))
        .ok();
    stock
        .call(
            Requests.createTopic("Spread", 1)
                .code(RequestCode.UPDATE_AND_CREATE_STATIC_TOPIC)
                .body("{\"topic\":\"Spread\",\"totalQueues\":1,\"bname\":\"a\",\"epoch\":1}"))
        .ok();
    MessageQueue queue = stock.createQueue();
    long damaged = stock.call(Requests.send(queue, padded("damaged", 500))).ok().logOffset();
    stock.sendAll(queue, numbered("whole", 3));
    server.kill();
    Files.createDirectory(server.storeDirectory().resolve("dledger-n0"));
    server.change(spec -> spec.withProduct(Product.BASALT));
    StoreFiles files = StoreFiles.of(server);
    files.overwrite(damaged + 200, "flipped".getBytes(UTF_8));
    Map<Path, String> before = files.fingerprint();

    server.change(
        spec ->
            spec.with("enableControllerMode", true)
                .with("controllerAddr", Ports.address(Ports.reserve())));
    assertThat(refusal(server))
        .contains("Squeezed is compacted", "Spread is static", "dledger-n0 is a DLedger log");
    MigrateCheck check = MigrateCheck.of(server);
    assertThat(check.status()).isEqualTo(3);
    assertThat(check.report().getString("obstacles"))
        .contains("Squeezed is compacted", "DLedger", "no intact record", "enableControllerMode");

    assertThat(files.fingerprint()).isEqualTo(before);

    server.change(spec -> spec.with("enableControllerMode", false));
    Files.delete(server.storeDirectory().resolve("dledger-n0"));
    Files.writeString(server.storeDirectory().resolve("config/topicQueueMapping.json"), "{}");
    Path topics = server.storeDirectory().resolve("config/topics.json");
    Files.writeString(topics, Files.readString(topics).replace("COMPACTION", "DELETE"));
    assertThat(refusal(server)).contains("is damaged at byte " + damaged);
    assertThat(files.fingerprint())
        .containsAllEntriesOf(Maps.filterKeys(before, file -> file.startsWith("commitlog")));
  }

  @Test
  void aStoreCanGoBackToRocketMqAndBeTakenOverAgain() throws IOException {
    Server server = rig.start(History.broker(Product.STOCK));
    MessageQueue queue = rig.broker(server).createQueue();
    rig.broker(server).send(queue, "first");
    server.kill();
    server.change(spec -> spec.withProduct(Product.BASALT));
    server.start();
    BrokerApi ours = rig.broker(server);
    ours.send(queue, "second");
    MessageQueue onlyOurs = ours.createQueue();
    ours.send(onlyOurs, "unknown to RocketMQ");
    ours.call(Timers.set(queue, "far", Timers.DELAY_SEC, 3600)).ok();
    ours.call(Timers.set(queue, "fired by RocketMQ", Timers.DELAY_SEC, 4)).ok();
    Half committed = Half.send(ours, "producers", queue, "committed by RocketMQ");
    Half.send(ours, "producers", queue, "open");
    String handle =
        ours.call(Timers.set(queue, "recalled under RocketMQ", Timers.DELAY_SEC, 3600))
            .ok()
            .field("recallHandle");
    server.stop();
    Scratch.deleteTree(server.storeDirectory().resolve("consumequeue"));
    server.change(spec -> spec.withProduct(Product.STOCK).with("commitLogRecoverMaxNum", 1000));
    server.start();
    BrokerApi stock = rig.broker(server);
    stock.awaitEnd(queue, 3);
    stock.call(committed.commit()).ok();
    stock.call(Timers.recall(queue, handle)).ok();
    stock.awaitEnd(queue, 4);
    server.stop();
    server.change(spec -> spec.withProduct(Product.BASALT));
    server.start();

    BrokerApi again = rig.broker(server);
    assertThat(Timers.deliveredBy(again, queue, 0))
        .containsExactly("first", "second", "fired by RocketMQ", "committed by RocketMQ");
    assertThat(bodies(again.read(onlyOurs))).containsExactly("unknown to RocketMQ");
    assertThat(History.pendingIn(again)).containsExactly(1L, 1L);
  }

  private static boolean hasRecords(Path segment) throws IOException {
    try (InputStream bytes =
        Files.exists(segment) ? Files.newInputStream(segment) : InputStream.nullInputStream()) {
      byte[] head = bytes.readNBytes(8);
      return !Arrays.equals(head, new byte[head.length]);
    }
  }

  private static String refusal(Server server) {
    ChildProcess process = server.launch();
    assertThat(process.awaitExit()).isNotZero();
    assertThat(process.output()).doesNotContain("\tat ");
    return process.output();
  }
}
