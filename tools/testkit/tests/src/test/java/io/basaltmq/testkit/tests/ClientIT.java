package io.basaltmq.testkit.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.basaltmq.testkit.EmbeddedBroker;
import io.basaltmq.testkit.EmbeddedBrokerExtension;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Uses only what the clients 4.9 and 5 share, since it runs with both. */
@ExtendWith(EmbeddedBrokerExtension.class)
class ClientIT {
  private static final String TOPIC = "Orders";
  private static final String FAILS_ONCE = "fails once";

  private final BlockingQueue<String> arrived = new LinkedBlockingQueue<>();
  private final TransactionMQProducer producer = new TransactionMQProducer("shop");
  private final DefaultMQPushConsumer consumer = new DefaultMQPushConsumer("packing");

  @BeforeEach
  void connect(EmbeddedBroker broker) throws MQClientException {
    broker.createTopic(TOPIC, 1);
    producer.setNamesrvAddr(broker.nameServerAddress());
    producer.setTransactionListener(new CommitsWhenAsked());
    producer.setHeartbeatBrokerInterval(200);
    producer.start();
    consumer.setNamesrvAddr(broker.nameServerAddress());
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    consumer.subscribe(TOPIC, "*");
    consumer.setPostSubscriptionWhenPull(true);
    MessageListenerConcurrently listener =
        (messages, context) -> {
          messages.forEach(message -> arrived.add(new String(message.getBody(), UTF_8)));
          MessageExt first = messages.get(0);
          return FAILS_ONCE.equals(new String(first.getBody(), UTF_8))
                  && first.getReconsumeTimes() == 0
              ? ConsumeConcurrentlyStatus.RECONSUME_LATER
              : ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        };
    consumer.registerMessageListener(listener);
    consumer.start();
  }

  @AfterEach
  void disconnect() {
    consumer.shutdown();
    producer.shutdown();
  }

  @Test
  void aDayLongTimerFiresWhenTheClockGetsThere(EmbeddedBroker broker) throws Exception {
    Message timer = message("tomorrow");
    timer.getProperties().put("TIMER_DELAY_SEC", "86400");
    producer.send(timer);
    producer.send(message("today"));
    assertThat(arrived.poll(30, SECONDS)).isEqualTo("today");

    broker.advance(Duration.ofHours(23));
    assertThat(arrived.poll(500, MILLISECONDS)).isNull();
    broker.advance(Duration.ofHours(1));
    assertThat(arrived.poll(30, SECONDS)).isEqualTo("tomorrow");
  }

  @Test
  void anOpenTransactionIsCheckedWithoutTheWait(EmbeddedBroker broker) throws Exception {
    producer.sendMessageInTransaction(message("undecided"), null);

    broker.advance(Duration.ofMinutes(1));
    await().atMost(Duration.ofSeconds(5)).until(() -> arrived.contains("undecided"));
  }

  @Test
  void aFirstRetryComesWithoutTheWait(EmbeddedBroker broker) throws Exception {
    producer.send(message(FAILS_ONCE));
    assertThat(arrived.poll(30, SECONDS)).isEqualTo(FAILS_ONCE);

    // More than once, since nothing shows when the client has given the message back.
    await()
        .atMost(Duration.ofSeconds(10))
        .until(
            () -> {
              broker.advance(Duration.ofSeconds(10));
              return arrived.contains(FAILS_ONCE);
            });
  }

  private static Message message(String text) {
    return new Message(TOPIC, text.getBytes(UTF_8));
  }

  private static final class CommitsWhenAsked implements TransactionListener {
    @Override
    public LocalTransactionState executeLocalTransaction(Message message, Object argument) {
      return LocalTransactionState.UNKNOW;
    }

    @Override
    public LocalTransactionState checkLocalTransaction(MessageExt message) {
      return LocalTransactionState.COMMIT_MESSAGE;
    }
  }
}
