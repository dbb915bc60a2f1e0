package io.basaltmq.compat.pop;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Cluster;
import io.basaltmq.harness.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.FilterExpression;
import org.apache.rocketmq.client.apis.consumer.FilterExpressionType;
import org.apache.rocketmq.client.apis.consumer.MessageListener;
import org.apache.rocketmq.client.apis.consumer.SimpleConsumer;
import org.apache.rocketmq.client.apis.message.MessageBuilder;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.apis.producer.SendReceipt;
import org.apache.rocketmq.client.apis.producer.Transaction;
import org.apache.rocketmq.client.apis.producer.TransactionResolution;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** RocketMQ's gRPC SDK, through RocketMQ's proxy. */
@Tag("slow")
class SdkIT {
  private static final ClientServiceProvider SDK = ClientServiceProvider.loadService();

  @AutoClose private static Cluster cluster;
  @AutoClose private static Proxy proxy;

  @RegisterExtension final Rig rig = new Rig();

  private final String group = Names.unique("group");
  private final List<String> consumed = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void start() {
    cluster =
        Cluster.start(
            Specs.nameServer(Specs.UNDER_TEST),
            Hurried.broker()
                .with("brokerName", Rig.BROKER)
                .with("enablePropertyFilter", true)
                .with("transactionCheckMax", 1000));
    proxy = new Proxy(cluster.nameServer(), Specs.QUICK_START);
  }

  @Test
  void aSimpleConsumerReceivesChangesInvisibleTimeAndAcknowledges() throws Exception {
    String topic = topic("NORMAL");
    Producer producer = producer(topic);
    for (int size = 0; size < 4; size++) {
      producer.send(message(topic, "m" + size).addProperty("size", "" + size).build());
    }
    SimpleConsumer consumer =
        simpleConsumer(topic, new FilterExpression("size > 1", FilterExpressionType.SQL92));

    List<MessageView> received = receive(consumer, 2);
    assertThat(received).map(SdkIT::body).containsExactlyInAnyOrder("m2", "m3");
    consumer.ack(received.get(0));
    consumer.changeInvisibleDuration(received.get(1), Duration.ofSeconds(1));

    MessageView again = receive(consumer, 1).get(0);
    assertThat(again.getMessageId()).isEqualTo(received.get(1).getMessageId());
    assertThat(again.getDeliveryAttempt()).isEqualTo(2);
    consumer.ack(again);
    assertThat(consumer.receive(32, Duration.ofMinutes(1))).isEmpty();
  }

  @Test
  void aPushConsumerBacksOffAndThenMakesADeadLetter() throws Exception {
    String topic = topic("NORMAL");
    putGroup(false);
    List<Long> failedAt = new CopyOnWriteArrayList<>();
    pushConsumer(
        topic,
        message -> {
          if (body(message).equals("poison")) {
            failedAt.add(System.currentTimeMillis());
            return ConsumeResult.FAILURE;
          }
          return take(message);
        });
    Producer producer = producer(topic);

    for (String body : List.of("a", "poison", "b")) {
      producer.send(message(topic, body).build());
    }

    assertThat(Messages.bodies(rig.broker(cluster.broker()).read(Rig.queue("%DLQ%" + group, 0), 1)))
        .containsExactly("poison");
    assertThat(consumed).containsExactlyInAnyOrder("a", "b");
    assertThat(failedAt).hasSize(3);
    assertThat(failedAt.get(2) - failedAt.get(1)).isGreaterThan(1000);
  }

  @Test
  void fifoMessagesKeepTheirOrderThroughAFailure() throws Exception {
    String topic = topic("FIFO");
    putGroup(true);
    var failed = new AtomicBoolean();
    pushConsumer(
        topic,
        message ->
            body(message).equals("m-5") && !failed.getAndSet(true)
                ? ConsumeResult.FAILURE
                : take(message));
    Producer producer = producer(topic);

    for (String body : numbered("m", 50)) {
      producer.send(message(topic, body).setMessageGroup("order-1").build());
    }

    eventually(() -> assertThat(consumed).isEqualTo(numbered("m", 50)));
    assertThatThrownBy(() -> producer.send(message(topic, "not FIFO").build()))
        .hasMessageContaining("acceptMessageTypes=[FIFO]");
  }

  @Test
  void aDelayedMessageArrivesOnTimeUnlessItIsRecalled() throws Exception {
    String topic = topic("DELAY");
    Producer producer = producer(topic);
    SimpleConsumer consumer = simpleConsumer(topic, FilterExpression.SUB_ALL);
    long dueAt = System.currentTimeMillis() + 8000;

    SendReceipt receipt =
        producer.send(message(topic, "recalled").setDeliveryTimestamp(dueAt - 1000).build());
    producer.recallMessage(topic, receipt.getRecallHandle());
    producer.send(message(topic, "kept").setDeliveryTimestamp(dueAt).build());

    assertThat(receive(consumer, 1)).map(SdkIT::body).containsExactly("kept");
    assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(dueAt - Hurried.EARLY_MILLIS);
    assertThat(consumer.receive(32, Duration.ofMinutes(1))).isEmpty();
  }

  @Test
  void transactionsAreCommittedRolledBackOrChecked() throws Exception {
    String topic = topic("TRANSACTION");
    Producer producer =
        rig.own(
            SDK.newProducerBuilder()
                .setClientConfiguration(configuration())
                .setTopics(topic)
                .setTransactionChecker(
                    message ->
                        body(message).equals("checked")
                            ? TransactionResolution.COMMIT
                            : TransactionResolution.UNKNOWN)
                .build());
    pushConsumer(topic, this::take);

    open(producer, topic, "rolled back").rollback();
    open(producer, topic, "committed").commit();
    open(producer, topic, "checked");

    eventually(
        Patience.LIMIT.multipliedBy(2),
        () -> assertThat(Set.copyOf(consumed)).containsExactlyInAnyOrder("committed", "checked"));
  }

  @CanIgnoreReturnValue
  private static Transaction open(Producer producer, String topic, String body)
      throws ClientException {
    Transaction transaction = producer.beginTransaction();
    producer.send(message(topic, body).build(), transaction);
    return transaction;
  }

  private String topic(String messageType) {
    String topic = Names.unique("topic");
    rig.broker(cluster.broker())
        .call(Requests.createTopic(topic, 2).with("attributes", "+message.type=" + messageType))
        .ok();
    rig.nameServer(cluster.nameServer()).awaitRoute(topic);
    return topic;
  }

  private void putGroup(boolean ordered) {
    rig.broker(cluster.broker())
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body(
                    """
        {"groupName":"%s","consumeMessageOrderly":%s,"retryMaxTimes":2,
         "groupRetryPolicy":{"type":"EXPONENTIAL","exponentialRetryPolicy":{"initial":1000,"max":2000,"multiplier":2}}}"""
                        .formatted(group, ordered)))
        .ok();
  }

  private static ClientConfiguration configuration() {
    return ClientConfiguration.newBuilder()
        .setEndpoints(proxy.endpoint())
        .enableSsl(false)
        .setRequestTimeout(Duration.ofSeconds(20))
        .build();
  }

  private Producer producer(String topic) throws ClientException {
    return rig.own(
        SDK.newProducerBuilder().setClientConfiguration(configuration()).setTopics(topic).build());
  }

  private SimpleConsumer simpleConsumer(String topic, FilterExpression filter)
      throws ClientException {
    return rig.own(
        SDK.newSimpleConsumerBuilder()
            .setClientConfiguration(configuration())
            .setConsumerGroup(group)
            .setAwaitDuration(Duration.ofSeconds(2))
            .setSubscriptionExpressions(Map.of(topic, filter))
            .build());
  }

  private void pushConsumer(String topic, MessageListener listener) throws ClientException {
    rig.own(
        SDK.newPushConsumerBuilder()
            .setClientConfiguration(configuration())
            .setConsumerGroup(group)
            .setSubscriptionExpressions(Map.of(topic, FilterExpression.SUB_ALL))
            .setMessageListener(listener)
            .build());
  }

  private ConsumeResult take(MessageView message) {
    consumed.add(body(message));
    return ConsumeResult.SUCCESS;
  }

  private static List<MessageView> receive(SimpleConsumer consumer, int count)
      throws ClientException {
    List<MessageView> all = new ArrayList<>();
    for (int polls = 0; polls < 15 && all.size() < count; polls++) {
      all.addAll(consumer.receive(32, Duration.ofMinutes(1)));
    }
    assertThat(all).hasSize(count);
    return all;
  }

  private static MessageBuilder message(String topic, String body) {
    return SDK.newMessageBuilder().setTopic(topic).setBody(body.getBytes(UTF_8));
  }

  private static String body(MessageView message) {
    return UTF_8.decode(message.getBody()).toString();
  }
}
