package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.message;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A client in a namespace puts it, and a percent sign, before each topic and group. */
@SuppressWarnings("deprecation") // setNamespace, the only form that both clients have.
class NamespaceIT {
  @RegisterExtension final Rig rig = Rig.hurried();
  private final String space = Names.unique("space");

  @Test
  void twoNamespacesUseTheSameNamesAndShareNothing() throws Exception {
    Map<String, Inbox> inboxes = Map.of(space, new Inbox(), space + "b", new Inbox());

    for (String each : inboxes.keySet()) {
      create(each + "%orders");
      rig.clients().producer(null, p -> p.setNamespace(each)).send(message("orders", each));
      rig.clients()
          .pushConsumer(
              "billing",
              consumer -> {
                consumer.setNamespace(each);
                inboxes.get(each).subscribe(consumer, "orders", "*");
              });
    }

    inboxes.forEach(
        (each, inbox) -> {
          inbox.awaitExactly(List.of(each));
          assertThat(inbox.messages().get(0).getTopic()).isEqualTo("orders");
          assertThat(rig.broker().members(each + "%billing")).hasSize(1);
        });
  }

  @Test
  void retriesAndDeadLettersStayInTheNamespace() throws Exception {
    rig.broker().send(create(space + "%orders"), "poison");
    create("%RETRY%" + space + "%billing");
    List<String> topics = new CopyOnWriteArrayList<>();
    MessageListenerConcurrently failing =
        (messages, context) -> {
          topics.add(messages.get(0).getTopic());
          return ConsumeConcurrentlyStatus.RECONSUME_LATER;
        };

    rig.clients()
        .pushConsumer(
            "billing",
            consumer -> {
              consumer.setNamespace(space);
              consumer.setMaxReconsumeTimes(1);
              consumer.subscribe("orders", "*");
              consumer.registerMessageListener(failing);
            });

    MessageQueue deadLetters = Rig.queue("%DLQ%" + space + "%billing", 0);
    assertThat(bodies(rig.broker().read(deadLetters, 1))).containsExactly("poison");
    assertThat(topics).containsExactly("orders", "orders");
  }

  @Test
  void aTransactionIsCheckedBackInItsNamespace() throws Exception {
    MessageQueue queue = create(space + "%orders");
    TransactionListener undecided =
        new TransactionListener() {
          @Override
          public LocalTransactionState executeLocalTransaction(Message message, Object argument) {
            return LocalTransactionState.UNKNOW;
          }

          @Override
          public LocalTransactionState checkLocalTransaction(MessageExt message) {
            return message.getTopic().equals("orders")
                ? LocalTransactionState.COMMIT_MESSAGE
                : LocalTransactionState.ROLLBACK_MESSAGE;
          }
        };

    rig.clients()
        .transactionProducer("checkout", undecided, producer -> producer.setNamespace(space))
        .sendMessageInTransaction(message("orders", "checked"), null);

    assertThat(bodies(rig.broker().read(queue, 1))).containsOnly("checked");
  }

  private MessageQueue create(String topic) {
    rig.broker().call(Requests.createTopic(topic, 1)).ok();
    rig.nameServer().awaitRoute(topic);
    return Rig.queue(topic, 0);
  }
}
