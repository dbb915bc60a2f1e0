package io.basaltmq.spring;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;
import org.apache.rocketmq.spring.annotation.RocketMQTransactionListener;
import org.apache.rocketmq.spring.annotation.SelectorType;
import org.apache.rocketmq.spring.core.RocketMQListener;
import org.apache.rocketmq.spring.core.RocketMQLocalTransactionListener;
import org.apache.rocketmq.spring.core.RocketMQLocalTransactionState;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.messaging.Message;
import org.springframework.stereotype.Component;

/** An application as the starter's guide would have it. It knows nothing of BasaltMQ. */
@SpringBootApplication
public class Shop {
  public record Order(String item, int quantity) {}

  record Arrival(Order order, long atMillis) {}

  abstract static class Recorder implements RocketMQListener<Order> {
    final Queue<Arrival> arrivals = new ConcurrentLinkedQueue<>();

    @Override
    public void onMessage(Order order) {
      arrivals.add(new Arrival(order, System.currentTimeMillis()));
    }
  }

  @Component
  @RocketMQMessageListener(topic = "orders", consumerGroup = "packing", selectorExpression = "new")
  static class Packing extends Recorder {}

  @Component
  @RocketMQMessageListener(
      topic = "quotes",
      consumerGroup = "wholesale",
      selectorType = SelectorType.SQL92,
      selectorExpression = "quantity >= 100")
  static class Wholesale extends Recorder {}

  @Component
  @RocketMQMessageListener(topic = "reminders", consumerGroup = "reminding")
  static class Reminding extends Recorder {}

  @Component
  @RocketMQMessageListener(topic = "payments", consumerGroup = "accounting")
  static class Accounting extends Recorder {}

  /** A payment's local transaction, whose argument says whether the card is good. */
  @RocketMQTransactionListener
  static class Till implements RocketMQLocalTransactionListener {
    @Override
    @SuppressWarnings("rawtypes") // As the starter declares it.
    public RocketMQLocalTransactionState executeLocalTransaction(Message message, Object good) {
      return (boolean) good
          ? RocketMQLocalTransactionState.COMMIT
          : RocketMQLocalTransactionState.ROLLBACK;
    }

    @Override
    @SuppressWarnings("rawtypes")
    public RocketMQLocalTransactionState checkLocalTransaction(Message message) {
      return RocketMQLocalTransactionState.UNKNOWN;
    }
  }
}
