package io.basaltmq.compat.support;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/** A broker's everyday calls, for setting a test up and for seeing what it left. */
public record BrokerApi(Wire wire) {
  public Frame call(Request request) {
    return wire.call(request);
  }

  /** Makes a topic, and returns its new name. */
  public String createTopic(int queues) {
    String topic = Names.unique("topic");
    call(Requests.createTopic(topic, queues)).ok();
    return topic;
  }

  /** The only queue of a new topic. */
  public MessageQueue createQueue() {
    return Rig.queue(createTopic(1), 0);
  }

  /** Sends, waits until the message is readable, and returns its queue offset. */
  public long send(MessageQueue queue, String body, Map<String, String> properties) {
    long offset = call(Requests.send(queue, body, properties)).ok().number("queueOffset");
    awaitEnd(queue, offset + 1);
    return offset;
  }

  public long send(MessageQueue queue, String body) {
    return send(queue, body, Map.of());
  }

  /** Sends one by one, and waits until all are readable. */
  public void sendAll(MessageQueue queue, List<String> bodies) {
    long end = 0;
    for (String body : bodies) {
      end = call(Requests.send(queue, body)).ok().number("queueOffset") + 1;
    }
    awaitEnd(queue, end);
  }

  /** Stock acknowledges a send before the message is in its queue. */
  public void awaitEnd(MessageQueue queue, long end) {
    eventually(
        () -> assertThat(maxOffset(queue)).as("end of %s", queue).isGreaterThanOrEqualTo(end));
  }

  /** The whole queue, once it has reached {@code end}. */
  public List<MessageExt> read(MessageQueue queue, long end) {
    awaitEnd(queue, end);
    return read(queue);
  }

  /** The whole queue. Fails on a gap in its offsets. */
  public List<MessageExt> read(MessageQueue queue) {
    List<MessageExt> messages = new ArrayList<>();
    long end = maxOffset(queue);
    long next = minOffset(queue);
    while (next < end) {
      List<MessageExt> pulled = call(Requests.pull(queue, next)).ok().messages();
      assertThat(pulled).as("messages at %d of %s", next, queue).isNotEmpty();
      for (MessageExt message : pulled) {
        assertThat(message.getQueueOffset()).isEqualTo(next++);
        messages.add(message);
      }
    }
    return messages;
  }

  public long minOffset(MessageQueue queue) {
    return call(Request.of(RequestCode.GET_MIN_OFFSET).on(queue)).ok().number("offset");
  }

  public long maxOffset(MessageQueue queue) {
    return call(Request.of(RequestCode.GET_MAX_OFFSET).on(queue)).ok().number("offset");
  }

  /** Commits, and first creates the group if it is new, as a heartbeat or a pull would. */
  public void commit(String group, MessageQueue queue, long offset) {
    call(Request.of(RequestCode.GET_SUBSCRIPTIONGROUP_CONFIG).with("group", group)).ok();
    call(Requests.commit(group, queue, offset)).ok();
  }

  /** The offset that the group has committed, if any. */
  public OptionalLong committed(String group, MessageQueue queue) {
    Frame reply = call(Requests.committed(group, queue).with("setZeroIfNotFound", false));
    return reply.code() == ResponseCode.QUERY_NOT_FOUND
        ? OptionalLong.empty()
        : OptionalLong.of(reply.ok().number("offset"));
  }

  /** The group's client ids. A group without any is answered with an error. */
  public List<String> members(String group) {
    Frame reply =
        call(Request.of(RequestCode.GET_CONSUMER_LIST_BY_GROUP).with("consumerGroup", group));
    return reply.code() == ResponseCode.SYSTEM_ERROR
        ? List.of()
        : reply.ok().json().getJSONArray("consumerIdList").toJavaList(String.class);
  }
}
