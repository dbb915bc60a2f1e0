package io.basaltmq.compat.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BroadcastIT {
  @RegisterExtension final Rig rig = new Rig();

  /** The members' offsets are in files, which must not be an earlier run's. */
  private final String group = Names.unique("group") + "-" + System.currentTimeMillis();

  @Test
  void eachMemberReadsEveryQueueAndKeepsItsOwnProgress() throws Exception {
    String topic = rig.topic(2);
    var stayer = new Inbox();
    var leaver = new Inbox();
    join("stayer", topic, stayer);
    DefaultMQPushConsumer leaving = join("leaver", topic, leaver);
    rig.broker().send(Rig.queue(topic, 0), "a");
    rig.broker().send(Rig.queue(topic, 1), "b");
    leaver.awaitExactly(List.of("a", "b"));

    leaving.shutdown();
    rig.broker().send(Rig.queue(topic, 0), "missed");
    stayer.awaitExactly(List.of("a", "b", "missed"));
    var returned = new Inbox();
    join("leaver", topic, returned);

    returned.awaitExactly(List.of("missed"));
    assertThat(rig.broker().committed(group, Rig.queue(topic, 0))).isEmpty();
  }

  private DefaultMQPushConsumer join(String member, String topic, Inbox inbox)
      throws MQClientException {
    DefaultMQPushConsumer joined =
        rig.clients()
            .pushConsumer(
                group,
                consumer -> {
                  consumer.setMessageModel(MessageModel.BROADCASTING);
                  consumer.setInstanceName(group + member);
                  inbox.subscribe(consumer, topic, "*");
                });
    // A rebalance. A slow start skips its own, and RocketMQ sends broadcasting groups no notices.
    joined.resume();
    return joined;
  }
}
