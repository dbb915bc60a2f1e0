package io.basaltmq.compat.support;

import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/** Valid requests to a broker, for a test to send as they are or to spoil. */
public final class Requests {
  public static final int PULL_COMMITS = 1;
  public static final int PULL_SUSPENDS = 2;
  public static final int PULL_CARRIES_SUBSCRIPTION = 4;

  private static final String PRODUCER_GROUP = "wire-producer";
  private static final String TEMPLATE_TOPIC = "TBW102";

  private Requests() {}

  /** Code 10, with the long field names. */
  public static Request send(MessageQueue queue, String body) {
    return Request.of(RequestCode.SEND_MESSAGE)
        .on(queue)
        .with("producerGroup", PRODUCER_GROUP)
        .with("defaultTopic", TEMPLATE_TOPIC)
        .with("defaultTopicQueueNums", 4)
        .with("sysFlag", 0)
        .with("bornTimestamp", System.currentTimeMillis())
        .with("flag", 0)
        .body(body);
  }

  public static Request send(MessageQueue queue, String body, Map<String, String> properties) {
    return send(queue, body)
        .with("properties", MessageDecoder.messageProperties2String(properties));
  }

  /** Code 310, with the one-letter field names. */
  public static Request sendV2(MessageQueue queue, String body) {
    return Request.of(RequestCode.SEND_MESSAGE_V2)
        .with("a", PRODUCER_GROUP)
        .with("b", queue.getTopic())
        .with("c", TEMPLATE_TOPIC)
        .with("d", 4)
        .with("e", queue.getQueueId())
        .with("f", 0)
        .with("g", System.currentTimeMillis())
        .with("h", 0)
        .body(body);
  }

  /** Code 320, with the one-letter field names. */
  public static Request sendBatch(MessageQueue queue, List<String> bodies) {
    List<Message> messages =
        bodies.stream().map(body -> Messages.message(queue.getTopic(), body)).toList();
    return sendV2(queue, "")
        .code(RequestCode.SEND_BATCH_MESSAGE)
        .with("m", true)
        .body(MessageDecoder.encodeMessages(messages));
  }

  /** Up to 32 messages with any tag, answered at once. */
  public static Request pull(MessageQueue queue, long offset) {
    return Request.of(RequestCode.PULL_MESSAGE)
        .on(queue)
        .with("consumerGroup", "wire-consumer")
        .with("queueOffset", offset)
        .with("maxMsgNums", 32)
        .with("sysFlag", PULL_CARRIES_SUBSCRIPTION)
        .with("commitOffset", 0)
        .with("suspendTimeoutMillis", 0)
        .with("subscription", "*")
        .with("subVersion", 0)
        .with("expressionType", "TAG");
  }

  /** Held for longer than a test waits, so that only a message can end it in time. */
  public static Request longPoll(MessageQueue queue, long offset) {
    return pull(queue, offset)
        .with("sysFlag", PULL_CARRIES_SUBSCRIPTION | PULL_SUSPENDS)
        .with("suspendTimeoutMillis", 2 * Patience.LIMIT_MILLIS);
  }

  public static Request createTopic(String topic, int queues) {
    return Request.of(RequestCode.UPDATE_AND_CREATE_TOPIC)
        .with("topic", topic)
        .with("defaultTopic", TEMPLATE_TOPIC)
        .with("readQueueNums", queues)
        .with("writeQueueNums", queues)
        .with("perm", 6)
        .with("topicFilterType", "SINGLE_TAG")
        .with("topicSysFlag", 0)
        .with("order", false);
  }

  public static Request deleteTopic(String topic) {
    return Request.of(RequestCode.DELETE_TOPIC_IN_BROKER).with("topic", topic);
  }

  public static Request commit(String group, MessageQueue queue, long offset) {
    return Request.of(RequestCode.UPDATE_CONSUMER_OFFSET)
        .on(queue)
        .with("consumerGroup", group)
        .with("commitOffset", offset);
  }

  public static Request committed(String group, MessageQueue queue) {
    return Request.of(RequestCode.QUERY_CONSUMER_OFFSET).on(queue).with("consumerGroup", group);
  }

  public static Request viewMessage(String topic, long logOffset) {
    return Request.of(RequestCode.VIEW_MESSAGE_BY_ID)
        .with("topic", topic)
        .with("offset", logOffset);
  }

  public static Request queryByKey(String topic, String key) {
    return Request.of(RequestCode.QUERY_MESSAGE)
        .with("topic", topic)
        .with("key", key)
        .with("maxNum", 32)
        .with("beginTimestamp", 0)
        .with("endTimestamp", Long.MAX_VALUE);
  }
}
