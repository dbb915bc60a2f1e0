package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.rebalance.AllocateMessageQueueAveragely;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.RPCHook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SignedIT {
  @RegisterExtension final Rig rig = Rig.guarded();

  @Test
  void clientsDoWhatTheirUserMay() throws Exception {
    BrokerApi admin = Login.ROOT.on(rig, rig.cluster().broker());
    MessageQueue queue = admin.createQueue();
    String topic = queue.getTopic();
    String group = Names.unique("group");
    rig.nameServer().awaitRoute(topic);
    Login writer = Login.create(admin);
    writer.allow(admin, "Topic:" + topic, "Pub");
    Login reader = Login.create(admin);
    reader.allow(admin, "Topic:" + topic, "Sub");
    reader.allow(admin, "Group:" + group, "Sub");

    for (RPCHook refused :
        Arrays.asList(null, reader.hook(), new Login(writer.name(), "wrong").hook())) {
      DefaultMQProducer producer = rig.clients().producer(refused, unchanged -> {});
      assertThatThrownBy(() -> producer.send(message(topic, "refused"), queue))
          .isInstanceOfSatisfying(
              MQBrokerException.class, e -> assertThat(e.getResponseCode()).isEqualTo(16));
    }
    DefaultMQProducer producer = rig.clients().producer(writer.hook(), unchanged -> {});
    producer.send(message(topic, "one", Map.of("note", "größer \"als\" 世界")));
    producer.send(List.of(message(topic, "two"), message(topic, "three")));

    var inbox = new Inbox();
    rig.clients()
        .pushConsumer(
            new DefaultMQPushConsumer(group, reader.hook(), new AllocateMessageQueueAveragely()),
            consumer -> inbox.subscribe(consumer, topic, "*"));
    inbox.awaitExactly(List.of("one", "two", "three"));
  }
}
