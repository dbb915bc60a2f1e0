package io.basaltmq.compat.support;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.message.MessageExt;

/** What push consumers were given, in the order of arrival. */
public final class Inbox {
  private final Queue<MessageExt> received = new ConcurrentLinkedQueue<>();

  public void subscribe(DefaultMQPushConsumer consumer, String topic, String tags)
      throws MQClientException {
    MessageListenerConcurrently listener =
        (messages, context) -> {
          received.addAll(messages);
          return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        };
    consumer.subscribe(topic, tags);
    consumer.registerMessageListener(listener);
  }

  public void subscribeInOrder(DefaultMQPushConsumer consumer, String topic)
      throws MQClientException {
    MessageListenerOrderly listener =
        (messages, context) -> {
          received.addAll(messages);
          return ConsumeOrderlyStatus.SUCCESS;
        };
    consumer.subscribe(topic, "*");
    consumer.registerMessageListener(listener);
  }

  public List<MessageExt> messages() {
    return List.copyOf(received);
  }

  public List<String> bodies() {
    return Messages.bodies(messages());
  }

  /** Waits until these, and no others, have each arrived once. */
  public void awaitExactly(Collection<String> expected) {
    eventually(() -> assertThat(bodies()).containsExactlyInAnyOrderElementsOf(expected));
  }
}
