package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Server;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.rocketmq.common.UtilAll;
import org.apache.rocketmq.common.compression.CompressionType;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.sysflag.MessageSysFlag;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.SerializeType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SendIT {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @EnumSource
  void everySendCodeIsReadInEitherCodec(SerializeType codec) {
    MessageQueue queue = rig.queue();
    BrokerApi broker = rig.broker();

    Frame first = broker.call(Requests.send(queue, "10").codec(codec)).ok();
    Frame batch = broker.call(Requests.sendBatch(queue, numbered("320", 2)).codec(codec)).ok();
    Frame last = broker.call(Requests.sendV2(queue, "310").codec(codec)).ok();

    assertThat(List.of(first, batch, last))
        .map(reply -> reply.number("queueOffset"))
        .containsExactly(0L, 1L, 3L);
    broker.awaitEnd(queue, 4);
    assertThat(bodies(broker.call(Requests.pull(queue, 0).codec(codec)).ok().messages()))
        .containsExactly("10", "320-0", "320-1", "310");
  }

  @Test
  @Differs("Stock reads only the one-letter field names in code 320.")
  void aBatchMayUseTheLongFieldNames() {
    MessageQueue queue = rig.queue();
    List<Message> batch = List.of(message(queue.getTopic(), "a"), message(queue.getTopic(), "b"));
    Request request =
        Requests.send(queue, "").code(RequestCode.SEND_BATCH_MESSAGE).with("batch", true);

    rig.broker().call(request.body(MessageDecoder.encodeMessages(batch))).ok();

    assertThat(bodies(rig.broker().read(queue, 2))).containsExactly("a", "b");
  }

  @Test
  void aStoredMessageNamesItsRegionAndWhetherItIsTraced() {
    MessageQueue queue = rig.queue();

    rig.broker().send(queue, "traced", Map.of("mine", "kept"));

    assertThat(rig.broker().read(queue).get(0).getProperties())
        .containsEntry("MSG_REGION", "DefaultRegion")
        .containsEntry("TRACE_ON", "true")
        .containsEntry("mine", "kept");
  }

  @Test
  void aOneWaySendGetsNoReplyAndCountsThoughItsSenderCloses() {
    MessageQueue queue = rig.queue();
    Wire sender = rig.connect();

    int oneWay = sender.send(Requests.send(queue, "first").oneWay());
    rig.broker().awaitEnd(queue, 1);
    sender.call(Requests.send(queue, "second")).ok();
    sender.send(Requests.send(queue, "third").oneWay());
    sender.close();

    assertThat(sender.hasReplyTo(oneWay)).isFalse();
    assertThat(bodies(rig.broker().read(queue, 3))).containsExactly("first", "second", "third");
  }

  /** The Go client's one-way sends have no flag: it only leaves their replies unread. */
  @ParameterizedTest(name = "flagged: {0}")
  @ValueSource(booleans = {true, false})
  void oneWaySendsThatCreateTheirTopicCountThoughTheirSenderCloses(boolean flagged) {
    var queue = new MessageQueue(Names.unique("created"), rig.queue().getBrokerName(), 0);
    List<String> sent = numbered("one-way", 50);
    var stream = new ByteArrayOutputStream();
    for (int i = 0; i < sent.size(); i++) {
      Request send = Requests.send(queue, sent.get(i));
      stream.writeBytes((flagged ? send.oneWay() : send).encode(i));
    }

    Wire sender = rig.connect();
    sender.write(stream.toByteArray());
    sender.close();

    eventually(() -> assertThat(rig.broker().maxOffset(queue)).isEqualTo(50));
    assertThat(bodies(rig.broker().read(queue))).containsExactlyInAnyOrderElementsOf(sent);
  }

  @Test
  void framesMayBeCutAnywhere() {
    MessageQueue queue = rig.queue();
    Wire wire = rig.connect();
    var stream = new ByteArrayOutputStream();
    List<String> sent = numbered("cut", 20);
    for (int i = 0; i < sent.size(); i++) {
      SerializeType codec = i % 2 == 0 ? SerializeType.JSON : SerializeType.ROCKETMQ;
      stream.writeBytes(Requests.sendV2(queue, sent.get(i)).codec(codec).encode(i));
    }

    var random = new Random(7);
    byte[] bytes = stream.toByteArray();
    for (int from = 0, to; from < bytes.length; from = to) {
      to = Math.min(bytes.length, from + 1 + random.nextInt(9));
      wire.write(Arrays.copyOfRange(bytes, from, to));
    }

    List<String> stored = bodies(rig.broker().read(queue, sent.size()));
    for (int i = 0; i < sent.size(); i++) {
      assertThat(stored.get((int) wire.replyTo(i).ok().number("queueOffset")))
          .isEqualTo(sent.get(i));
    }
  }

  @Test
  void aMissingUniqueKeyIsAddedAndAPopHandleIsStripped() {
    MessageQueue queue = rig.queue();

    rig.broker().send(queue, "resent", Map.of("POP_CK", "0 1 2 3 0 broker-a 0 0"));
    rig.broker().send(queue, "plain");

    List<MessageExt> stored = rig.broker().read(queue);
    assertThat(stored)
        .map(m -> m.getProperty("UNIQ_KEY"))
        .doesNotContainNull()
        .doesNotHaveDuplicates();
    assertThat(stored.get(0).getProperties()).doesNotContainKey("POP_CK");
  }

  @ParameterizedTest
  @EnumSource(names = {"LZ4", "ZSTD"})
  void theKindOfCompressionIsKept(CompressionType type) throws Exception {
    MessageQueue queue = rig.queue();
    String text = "compressible ".repeat(10_000);

    rig.clients()
        .producer(null, p -> p.setCompressType(type))
        .send(message(queue.getTopic(), text));

    MessageExt stored = rig.broker().read(queue, 1).get(0);
    assertThat(MessageSysFlag.getCompressionType(stored.getSysFlag())).isEqualTo(type);
    assertThat(body(stored)).isEqualTo(text);
  }

  @Test
  void theSecondPortServesSendsAndOffsets() {
    MessageQueue queue = rig.queue();
    BrokerApi vip = secondPort();

    assertThat(vip.send(queue, "vip")).isZero();

    assertThat(vip.maxOffset(queue)).isEqualTo(1);
  }

  @Test
  @Differs("Stock answers a pull there with code 3.")
  void theSecondPortServesPullsToo() {
    MessageQueue queue = rig.queue();
    rig.broker().send(queue, "vip");

    assertThat(bodies(secondPort().read(queue))).containsExactly("vip");
  }

  @Test
  @Differs("Stock writes this checksum only with enabledAppendPropCRC=true.")
  void everyRecordEndsInAChecksumOfAllBeforeIt() {
    MessageQueue queue = rig.queue();
    rig.broker().send(queue, "checked", Map.of("TAGS", "tag"));

    byte[] stored = rig.broker().call(Requests.pull(queue, 0)).ok().body();

    int covered = stored.length - 20;
    var digits = new StringBuilder("%010d".formatted(UtilAll.crc32(stored, 0, covered)));
    assertThat(new String(stored, covered, 20, US_ASCII))
        .isEqualTo("__CRC32#\1" + digits.reverse() + "\2");
  }

  private BrokerApi secondPort() {
    return new BrokerApi(rig.own(Wire.connect(rig.cluster().broker().port() - 2)));
  }

  @Test
  @Tag("slow")
  @Differs("Stock's default is ASYNC_FLUSH.")
  void aSendWaitsForItsSyncUnlessItsMessageSaysNotTo() {
    // With nobody waiting, nothing is synced for an hour.
    Server server = rig.start(Specs.broker().with("flushIntervalCommitLog", 3_600_000));
    BrokerApi broker = rig.broker(server);
    MessageQueue queue = broker.createQueue();
    Supplier<String> unsynced =
        () ->
            broker
                .call(Request.of(RequestCode.GET_BROKER_RUNTIME_INFO))
                .ok()
                .json()
                .getJSONObject("table")
                .getString("remainHowManyDataToFlush");

    broker.send(queue, "waits", Map.of("WAIT", "true"));
    assertThat(unsynced.get()).isEqualTo("0 B");
    broker.send(queue, "hasty", Map.of("WAIT", "false"));
    assertThat(unsynced.get()).isNotEqualTo("0 B");
    broker.send(queue, "sent on", broker.read(queue).get(1).getProperties());
    assertThat(unsynced.get()).isEqualTo("0 B");
  }
}
