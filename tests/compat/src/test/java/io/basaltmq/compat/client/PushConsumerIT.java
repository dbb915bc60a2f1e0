package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.rebalance.AllocateMessageQueueAveragely;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PushConsumerIT {
  @RegisterExtension final Rig rig = new Rig();

  private final String group = Names.unique("group");
  private final Inbox inbox = new Inbox();

  @Test
  void aNewGroupGetsTheBacklogAndThenWhatIsSentLater() throws Exception {
    String topic = rig.topic(4);
    DefaultMQProducer producer = rig.clients().producer();
    List<String> sent = numbered("m", 200);
    for (String body : sent.subList(0, 150)) {
      producer.send(message(topic, body));
    }

    rig.clients().pushConsumer(group, topic, "*", inbox);
    inbox.awaitExactly(sent.subList(0, 150));
    for (String body : sent.subList(150, 200)) {
      producer.send(message(topic, body));
    }

    inbox.awaitExactly(sent);
  }

  @Test
  void aTagFilterPassesOnlyItsTags() throws Exception {
    MessageQueue queue = rig.queue();
    rig.clients().pushConsumer(group, queue.getTopic(), "red || blue", inbox);

    rig.broker().send(queue, "untagged");
    for (String tag : List.of("red", "green", "reddish", "blue")) {
      rig.broker().send(queue, tag, Map.of("TAGS", tag));
    }

    inbox.awaitExactly(List.of("red", "blue"));
  }

  @Test
  void aGroupGoesOnFromWhereItStopped() throws Exception {
    MessageQueue queue = rig.queue();
    rig.broker().sendAll(queue, numbered("old", 10));
    DefaultMQPushConsumer first = rig.clients().pushConsumer(group, queue.getTopic(), "*", inbox);
    inbox.awaitExactly(numbered("old", 10));
    first.shutdown();
    eventually(() -> assertThat(rig.broker().committed(group, queue)).hasValue(10));
    rig.broker().sendAll(queue, numbered("new", 5));

    Inbox later = new Inbox();
    rig.clients().pushConsumer(group, queue.getTopic(), "*", later);

    later.awaitExactly(numbered("new", 5));
  }

  @Test
  void queuesAreSharedOutAsMembersComeAndGo() throws Exception {
    String topic = rig.topic(4);
    Share firstShare = new Share(topic);
    Share secondShare = new Share(topic);
    startMember(topic, firstShare, inbox);
    firstShare.awaitSize(4);

    DefaultMQPushConsumer second = startMember(topic, secondShare, new Inbox());
    firstShare.awaitSize(2);
    secondShare.awaitSize(2);
    assertThat(firstShare.queues).doesNotContainAnyElementsOf(secondShare.queues);

    second.shutdown();
    firstShare.awaitSize(4);
    for (int id = 0; id < 4; id++) {
      rig.broker().send(Rig.queue(topic, id), "queue-" + id);
    }
    inbox.awaitExactly(numbered("queue", 4));
  }

  @Test
  void anOrderedConsumerGetsEachQueueInOrder() throws Exception {
    String topic = rig.topic(2);
    rig.broker().sendAll(Rig.queue(topic, 0), numbered("a", 100));
    rig.broker().sendAll(Rig.queue(topic, 1), numbered("b", 100));

    rig.clients().pushConsumer(group, consumer -> inbox.subscribeInOrder(consumer, topic));

    eventually(() -> assertThat(inbox.bodies()).hasSize(200));
    assertThat(inbox.bodies()).filteredOn(b -> b.startsWith("a")).isEqualTo(numbered("a", 100));
    assertThat(inbox.bodies()).filteredOn(b -> b.startsWith("b")).isEqualTo(numbered("b", 100));
  }

  private DefaultMQPushConsumer startMember(String topic, Share share, Inbox target)
      throws MQClientException {
    return rig.clients()
        .pushConsumer(
            group,
            consumer -> {
              consumer.setAllocateMessageQueueStrategy(share);
              target.subscribe(consumer, topic, "*");
            });
  }

  /** The default strategy, remembering the queues of one topic that it last gave its consumer. */
  private static final class Share extends AllocateMessageQueueAveragely {
    private final String topic;
    private volatile List<MessageQueue> queues = List.of();

    Share(String topic) {
      this.topic = topic;
    }

    @Override
    public List<MessageQueue> allocate(
        String group, String self, List<MessageQueue> all, List<String> members) {
      List<MessageQueue> share = super.allocate(group, self, all, members);
      if (all.get(0).getTopic().equals(topic)) {
        queues = share;
      }
      return share;
    }

    void awaitSize(int size) {
      eventually(() -> assertThat(queues).hasSize(size));
    }
  }
}
