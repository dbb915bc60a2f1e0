package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LitePullConsumerIT {
  @RegisterExtension final Rig rig = new Rig();

  private final String group = Names.unique("group");

  @Test
  void aSubscriberPollsItsTagFromEveryQueue() throws Exception {
    String topic = rig.topic(2);
    rig.broker().send(Rig.queue(topic, 0), "backlog", Map.of("TAGS", "red"));
    DefaultLitePullConsumer consumer =
        rig.clients().litePullConsumer(group, c -> c.subscribe(topic, "red"));
    assertThat(poll(consumer, 1)).containsExactly("backlog");

    rig.broker().send(Rig.queue(topic, 1), "filtered", Map.of("TAGS", "green"));
    rig.broker().send(Rig.queue(topic, 1), "live", Map.of("TAGS", "red"));

    assertThat(poll(consumer, 1)).containsExactly("live");
  }

  @Test
  void anAssignedQueueIsReadFromTheGroupsOffsetAndCommitted() throws Exception {
    MessageQueue queue = rig.queue();
    List<String> sent = numbered("m", 30);
    rig.broker().sendAll(queue, sent);
    rig.broker()
        .call(Requests.pull(queue, 0).with("consumerGroup", group))
        .ok(); // Creates the group.
    rig.broker().call(Requests.commit(group, queue, 12)).ok();
    DefaultLitePullConsumer consumer =
        rig.clients().litePullConsumer(group, c -> c.setAutoCommit(false));

    consumer.assign(List.of(queue));

    assertThat(poll(consumer, 18)).isEqualTo(sent.subList(12, 30));
    consumer.commitSync();
    consumer.shutdown();
    eventually(() -> assertThat(rig.broker().committed(group, queue)).hasValue(30));
  }

  private static List<String> poll(DefaultLitePullConsumer consumer, int count) {
    List<String> polled = new ArrayList<>();
    eventually(
        () -> {
          polled.addAll(bodies(consumer.poll(100)));
          assertThat(polled).hasSizeGreaterThanOrEqualTo(count);
        });
    return polled;
  }
}
