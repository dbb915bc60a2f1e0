package io.basaltmq.compat.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.header.ExtraInfoUtil;

/**
 * One group popping one topic on the wire, with handles assembled by the stock client's own
 * helpers.
 */
public record Popper(BrokerApi broker, String group, String topic) {
  /**
   * A message with its handle. {@code source} is the topic that holds it, which may be one of
   * retries.
   */
  public record Popped(MessageExt message, String source, String handle) {
    public String body() {
      return Messages.body(message);
    }
  }

  public static final long LONG_MILLIS = 600_000;

  public Popper(BrokerApi broker, String topic) {
    this(broker, Names.unique("group"), topic);
  }

  public Popper over(BrokerApi other) {
    return new Popper(other, group, topic);
  }

  /** Up to 32 from any queue, from the first message on, answered at once. */
  public Request request(long invisibleMillis) {
    return Request.of(RequestCode.POP_MESSAGE)
        .with("consumerGroup", group)
        .with("topic", topic)
        .with("queueId", -1)
        .with("maxMsgNums", 32)
        .with("invisibleTime", invisibleMillis)
        .with("pollTime", 0)
        .with("bornTime", 0)
        .with("initMode", 0);
  }

  public List<Popped> pop(Request request) {
    return read(broker.call(request));
  }

  public List<Popped> pop(long invisibleMillis) {
    return pop(request(invisibleMillis));
  }

  /** Pops, with long polls, until it has this many. */
  public List<Popped> await(int count, Request request) {
    List<Popped> all = new ArrayList<>();
    for (long deadline = System.currentTimeMillis() + Patience.LIMIT_MILLIS;
        all.size() < count && System.currentTimeMillis() < deadline; ) {
      all.addAll(pop(request.with("pollTime", 1000)));
    }
    assertThat(all).hasSize(count);
    return all;
  }

  public List<Popped> read(Frame reply) {
    if (reply.code() == ResponseCode.POLLING_TIMEOUT) {
      return List.of();
    }
    Map<String, Long> starts =
        ExtraInfoUtil.parseStartOffsetInfo(reply.ok().field("startOffsetInfo"));
    Map<String, List<Long>> offsets =
        ExtraInfoUtil.parseMsgOffsetInfo(reply.field("msgOffsetInfo"));
    return reply.messages().stream()
        .map(
            message -> {
              String handle = message.getProperty("POP_CK");
              if (handle == null) {
                String queue =
                    ExtraInfoUtil.getStartOffsetInfoMapKey(
                        message.getTopic(), message.getQueueId());
                assertThat(offsets.get(queue)).contains(message.getQueueOffset());
                handle =
                    ExtraInfoUtil.buildExtraInfo(
                        starts.get(queue),
                        reply.number("popTime"),
                        reply.number("invisibleTime"),
                        (int) reply.number("reviveQid"),
                        message.getTopic(),
                        Rig.BROKER,
                        message.getQueueId(),
                        message.getQueueOffset());
              }
              return new Popped(
                  message,
                  ExtraInfoUtil.getRealTopic(ExtraInfoUtil.split(handle), topic, group),
                  handle);
            })
        .toList();
  }

  public void ack(Popped popped) {
    broker.call(about(RequestCode.ACK_MESSAGE, popped)).ok();
  }

  /** Changes its invisible time, and gives it with its new handle. */
  public Popped hide(Popped popped, long millis) {
    Frame reply =
        broker
            .call(
                about(RequestCode.CHANGE_MESSAGE_INVISIBLETIME, popped)
                    .with("invisibleTime", millis))
            .ok();
    long offset = popped.message.getQueueOffset();
    return new Popped(
        popped.message,
        popped.source,
        ExtraInfoUtil.buildExtraInfo(
            offset,
            reply.number("popTime"),
            reply.number("invisibleTime"),
            (int) reply.number("reviveQid"),
            popped.source,
            Rig.BROKER,
            popped.message.getQueueId(),
            offset));
  }

  public Request about(int code, Popped popped) {
    return Request.of(code)
        .with("consumerGroup", group)
        .with("topic", popped.source)
        .with("queueId", popped.message.getQueueId())
        .with("offset", popped.message.getQueueOffset())
        .with("extraInfo", popped.handle);
  }

  public static List<String> bodies(List<Popped> popped) {
    return popped.stream().map(Popped::body).toList();
  }
}
