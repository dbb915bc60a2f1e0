package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Messages.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.harness.Ports;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.UtilAll;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageClientExt;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.SerializeType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProducerIT {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @EnumSource
  void aMessageIsStoredAsItWasSent(SerializeType codec) throws Exception {
    MessageQueue queue = Rig.queue(rig.topic(4), 2);
    DefaultMQProducer producer = rig.clients().producer(using(codec), unchanged -> {});
    Message message = message(queue.getTopic(), "héllo 世界");
    message.setTags("tag-a");
    message.setKeys(List.of("key-1", "key-2"));
    message.setFlag(42);
    message.putUserProperty("città", "\"quoted\" \\ \n 世界 😀");
    long before = System.currentTimeMillis();

    SendResult result = producer.send(message, queue);

    assertThat(result.getSendStatus()).isEqualTo(SendStatus.SEND_OK);
    assertThat(result.getMessageQueue()).isEqualTo(queue);
    assertThat(result.getQueueOffset()).isZero();
    var stored = (MessageClientExt) rig.broker().read(queue, 1).get(0);
    assertThat(body(stored)).isEqualTo("héllo 世界");
    assertThat(stored.getTopic()).isEqualTo(queue.getTopic());
    assertThat(stored.getQueueId()).isEqualTo(2);
    assertThat(stored.getFlag()).isEqualTo(42);
    assertThat(stored.getProperties())
        .containsEntry("TAGS", "tag-a")
        .containsEntry("KEYS", "key-1 key-2")
        .containsEntry("città", message.getUserProperty("città"))
        .containsEntry("CLUSTER", Rig.CLUSTER);
    assertThat(stored.getMsgId()).isEqualTo(result.getMsgId());
    assertThat(stored.getOffsetMsgId()).isEqualTo(result.getOffsetMsgId());
    assertThat(stored.getBodyCRC()).isEqualTo(UtilAll.crc32(stored.getBody()));
    assertThat(stored.getBornHostString()).isEqualTo(Ports.LOOPBACK);
    assertThat(stored.getStoreHost()).hasToString("/" + rig.cluster().broker().address());
    assertThat(stored.getBornTimestamp()).isBetween(before, stored.getStoreTimestamp());
    assertThat(stored.getStoreTimestamp()).isLessThanOrEqualTo(System.currentTimeMillis());
  }

  @Test
  void eachQueueCountsFromZero() throws Exception {
    String topic = rig.topic(3);
    DefaultMQProducer producer = rig.clients().producer();

    for (int i = 0; i < 12; i++) {
      SendResult result = producer.send(message(topic, "m"), Rig.queue(topic, i % 3));
      assertThat(result.getQueueOffset()).isEqualTo(i / 3);
    }
  }

  @Test
  void asyncSendsAreAtTheOffsetsThatTheirCallbacksWereGiven() throws Exception {
    MessageQueue queue = rig.queue();
    DefaultMQProducer producer = rig.clients().producer();
    Map<String, CompletableFuture<SendResult>> results = new HashMap<>();

    for (String body : numbered("async", 200)) {
      results.put(body, new CompletableFuture<>());
      producer.send(message(queue.getTopic(), body), completing(results.get(body)));
    }

    Map<Long, String> acknowledged = new TreeMap<>();
    results.forEach((body, result) -> acknowledged.put(result.join().getQueueOffset(), body));
    assertThat(bodies(rig.broker().read(queue, 200)))
        .containsExactlyElementsOf(acknowledged.values());
  }

  @Test
  void oneWaySendsArrive() throws Exception {
    MessageQueue queue = rig.queue();
    DefaultMQProducer producer = rig.clients().producer();
    List<String> sent = numbered("one-way", 50);

    for (String body : sent) {
      producer.sendOneway(message(queue.getTopic(), body));
    }

    assertThat(bodies(rig.broker().read(queue, 50))).containsExactlyInAnyOrderElementsOf(sent);
  }

  @ParameterizedTest
  @EnumSource
  void aBatchBecomesConsecutiveMessagesWithTheirOwnProperties(SerializeType codec)
      throws Exception {
    MessageQueue queue = rig.queue();
    rig.broker().send(queue, "earlier");
    List<String> sent = numbered("batched", 10);
    List<Message> batch = sent.stream().map(body -> message(queue.getTopic(), body)).toList();
    batch.forEach(message -> message.setTags("tag-of-" + body(message)));

    SendResult result = rig.clients().producer(using(codec), unchanged -> {}).send(batch);

    assertThat(result.getQueueOffset()).isEqualTo(1);
    List<MessageExt> stored = rig.broker().read(queue, 11).subList(1, 11);
    assertThat(bodies(stored)).isEqualTo(sent);
    assertThat(stored).allMatch(message -> message.getTags().equals("tag-of-" + body(message)));
    assertThat(stored).map(MessageExt::getMsgId).containsExactly(result.getMsgId().split(","));
    assertThat(stored)
        .map(message -> ((MessageClientExt) message).getOffsetMsgId())
        .containsExactly(result.getOffsetMsgId().split(","));
  }

  @Test
  void aCompressedBodyIsStoredCompressedAndReadInflated() throws Exception {
    MessageQueue queue = rig.queue();
    String text = "compressible ".repeat(10_000);

    rig.clients().producer().send(message(queue.getTopic(), text));

    MessageExt stored = rig.broker().read(queue, 1).get(0);
    assertThat(stored.getStoreSize()).isLessThan(text.length() / 10);
    assertThat(body(stored)).isEqualTo(text);
  }

  @Test
  void aBodyOfNearlyTheLargestSizeArrives() throws Exception {
    MessageQueue queue = rig.queue();
    byte[] body = new byte[(4 << 20) - 4096];
    new Random(1).nextBytes(body);

    rig.clients().producer().send(new Message(queue.getTopic(), body));

    assertThat(rig.broker().read(queue, 1).get(0).getBody()).isEqualTo(body);
  }

  @Test
  void theVipChannelUsesTheSecondPort() throws Exception {
    MessageQueue queue = rig.queue();
    List<String> sentTo = new CopyOnWriteArrayList<>();
    RPCHook hook = beforeEachRequest((address, request) -> sentTo.add(address));

    rig.clients()
        .producer(hook, producer -> producer.setVipChannelEnabled(true))
        .send(message(queue.getTopic(), "vip"));

    assertThat(sentTo).contains(Ports.address(rig.cluster().broker().port() - 2));
    assertThat(bodies(rig.broker().read(queue, 1))).containsExactly("vip");
  }

  @Test
  void theFirstSendCreatesItsTopic() throws Exception {
    String topic = Names.unique("auto-created");
    DefaultMQProducer producer = rig.clients().producer(null, p -> p.setDefaultTopicQueueNums(3));

    SendResult result = producer.send(message(topic, "first"));

    assertThat(bodies(rig.broker().read(result.getMessageQueue(), 1))).containsExactly("first");
    rig.nameServer().awaitRoute(topic);
    assertThat(producer.fetchPublishMessageQueues(topic)).hasSize(3);
  }

  private static RPCHook using(SerializeType codec) {
    return beforeEachRequest((address, request) -> request.setSerializeTypeCurrentRPC(codec));
  }

  private static RPCHook beforeEachRequest(BiConsumer<String, RemotingCommand> action) {
    return new RPCHook() {
      @Override
      public void doBeforeRequest(String address, RemotingCommand request) {
        action.accept(address, request);
      }

      @Override
      public void doAfterResponse(String address, RemotingCommand request, RemotingCommand reply) {}
    };
  }

  private static SendCallback completing(CompletableFuture<SendResult> future) {
    return new SendCallback() {
      @Override
      public void onSuccess(SendResult result) {
        future.complete(result);
      }

      @Override
      public void onException(Throwable failure) {
        future.completeExceptionally(failure);
      }
    };
  }
}
