package io.basaltmq.broker.remoting.client;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.basaltmq.broker.core.client.OffsetReset;
import io.basaltmq.common.topic.MessageQueue;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.Language;
import io.basaltmq.remoting.protocol.RequestCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A reset of offsets on the wire, from an operator and on to a consumer. */
public final class OffsetResets {
  private record Header(
      String topic,
      String group,
      long timestamp,
      @JsonProperty("isForce") boolean force,
      @Nullable Integer queueId,
      @Nullable Long offset) {}

  /** The body of the reply to the operator, and of the order to a consumer. */
  public record Table(Map<MessageQueue, Long> offsetTable) {}

  /** The form that the C++ client reads. */
  private record OffsetList(List<QueueOffset> offsetTable) {}

  private record QueueOffset(String topic, String brokerName, int queueId, long offset) {}

  private OffsetResets() {}

  public static OffsetReset read(Command request) {
    Header header = request.header(Header.class);
    return new OffsetReset(
        header.topic,
        header.group,
        header.timestamp,
        header.force,
        header.queueId,
        header.offset,
        request.language() == Language.CPP);
  }

  public static Table table(OffsetReset reset, Map<Integer, Long> offsets, String brokerName) {
    Map<MessageQueue, Long> table = new LinkedHashMap<>();
    offsets.forEach(
        (id, offset) -> table.put(new MessageQueue(brokerName, id, reset.topic()), offset));
    return new Table(table);
  }

  static Command order(OffsetReset reset, Map<Integer, Long> offsets, String brokerName) {
    Object body =
        reset.forCpp()
            ? new OffsetList(
                offsets.entrySet().stream()
                    .map(
                        each ->
                            new QueueOffset(
                                reset.topic(), brokerName, each.getKey(), each.getValue()))
                    .toList())
            : table(reset, offsets, brokerName);
    return Command.of(RequestCode.RESET_CLIENT_OFFSETS)
        .withHeader(
            new Header(
                reset.topic(),
                reset.group(),
                reset.timestamp(),
                reset.forwardToo(),
                reset.queueId(),
                reset.offset()))
        .withJsonBody(body);
  }
}
