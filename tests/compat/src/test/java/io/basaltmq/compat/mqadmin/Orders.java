package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.support.Messages.numbered;

import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.common.message.MessageClientExt;
import org.apache.rocketmq.common.message.MessageClientIDSetter;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;

/**
 * A topic with three messages in its first queue and two in its second, each stored in a
 * millisecond of its own. The message {@code order-N} has the key {@code key-N}, and the tag "even"
 * or "odd".
 */
record Orders(String topic, List<MessageExt> messages) {
  static final List<String> BODIES = numbered("order", 5);

  static Orders on(Site site) {
    String topic = site.topic(2);
    for (int n = 0; n < BODIES.size(); n++) {
      Map<String, String> properties =
          Map.of(
              "KEYS",
              "key-" + n,
              "TAGS",
              n % 2 == 0 ? "even" : "odd",
              "UNIQ_KEY",
              MessageClientIDSetter.createUniqID());
      site.broker().send(Rig.queue(topic, n / 3), BODIES.get(n), properties);
      Patience.untilAfter(System.currentTimeMillis());
    }
    return new Orders(
        topic,
        Stream.of(0, 1).flatMap(id -> site.broker().read(Rig.queue(topic, id)).stream()).toList());
  }

  MessageQueue first() {
    return Rig.queue(topic, 0);
  }

  MessageQueue second() {
    return Rig.queue(topic, 1);
  }

  long storedAt(int n) {
    return messages.get(n).getStoreTimestamp();
  }

  String uniqueKey(int n) {
    return messages.get(n).getMsgId();
  }

  String offsetId(int n) {
    return ((MessageClientExt) messages.get(n)).getOffsetMsgId();
  }

  /** A new group without members, which has committed these offsets. */
  String groupAt(Site site, long inFirst, long inSecond) {
    String group = site.offlineGroup(topic);
    site.broker().call(Requests.commit(group, first(), inFirst)).ok();
    site.broker().call(Requests.commit(group, second(), inSecond)).ok();
    return group;
  }

  /** A push consumer in a new group, which has consumed and committed everything. */
  Site.Listener consumed(Site site) throws MQClientException {
    Site.Listener listener = site.listener(topic, "*", BODIES);
    listener.awaitCommitted(site.broker(), first(), 3);
    listener.awaitCommitted(site.broker(), second(), 2);
    return listener;
  }

  /** The group's offset in each queue, or -1. */
  List<Long> committed(Site site, String group) {
    return Stream.of(first(), second())
        .map(queue -> site.broker().committed(group, queue).orElse(-1))
        .toList();
  }
}
