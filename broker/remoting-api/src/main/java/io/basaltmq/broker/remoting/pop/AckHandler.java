package io.basaltmq.broker.remoting.pop;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAlias;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.pop.ReceiptHandle;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.TopicQueues;
import io.basaltmq.store.rocksdb.metadata.Delivery;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serves acknowledgements, and changes of invisible time. A stale handle changes nothing. */
public final class AckHandler {
  private record Batches(List<Batch> acks) {}

  /** The message at {@code start} plus n is acknowledged if bit n is set. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Batch(
      @JsonAlias("c") String consumerGroup,
      @JsonAlias("t") String topic,
      @JsonAlias("r") String retry,
      @JsonAlias("so") long startOffset,
      @JsonAlias("q") int queueId,
      @JsonAlias("rq") @Nullable Integer reviveQueueId,
      @JsonAlias("pt") long popTime,
      @JsonAlias("b") byte[] bitSet) {}

  private static final FieldName OFFSET = new FieldName("offset");
  private static final FieldName HANDLE = new FieldName("extraInfo");
  private static final FieldName UNCOUNTED = new FieldName("suspend");
  private static final Duration INVISIBLE_MAX = Duration.ofDays(365);
  private static final int BATCH_BYTES_MAX = 1 << 20;
  private static final int ACKS_PER_REQUEST_MAX = 1 << 14;
  private static final String STALE =
      "the handle is stale: the message has been acknowledged, or handed out again";

  private final PopSources sources;

  private AckHandler(PopSources sources) {
    this.sources = sources;
  }

  public static void addTo(Routes routes, PopSources sources) {
    var handler = new AckHandler(sources);
    routes.inPlace(connection -> handler::acknowledge, RequestCode.ACK);
    routes.inPlace(connection -> handler::hide, RequestCode.CHANGE_INVISIBLE_TIME);
    routes.limitBody(BATCH_BYTES_MAX, RequestCode.BATCH_ACK);
    routes.on(
        RequestCode.BATCH_ACK,
        (request, peer) -> handler.acknowledgeAll(request.jsonBody(Batches.class).acks));
  }

  static long invisibleMillis(Frame request) {
    long millis = request.longValue(PopReplies.INVISIBLE_MILLIS);
    if (millis < 0 || millis > INVISIBLE_MAX.toMillis()) {
      throw Refusal.invalid("invisibleTime is %d ms, and must be from 0 to a year", millis);
    }
    return millis;
  }

  /**
   * A stale one is a success too, with a remark: after an error, clients send it again without end.
   */
  private void acknowledge(Frame request, Connection connection) {
    ReceiptHandle handle = ReceiptHandle.parse(request.string(HANDLE));
    PopSubscription subscription = shareOf(request);
    boolean counted =
        subscription != null
            && subscription.acknowledge(
                request.intValue(PopHandler.QUEUE_ID), request.longValue(OFFSET), handle);
    connection.reply(
        Caller.of(request), counted ? Command.success() : Command.of(ResponseCode.SUCCESS, STALE));
  }

  private Command acknowledgeAll(List<Batch> batches) {
    int count =
        batches.stream().mapToInt(batch -> BitSet.valueOf(batch.bitSet).cardinality()).sum();
    if (count < 1 || count > ACKS_PER_REQUEST_MAX) {
      throw Refusal.invalid(
          "the batch has %d acknowledgements, and may have 1 to %d", count, ACKS_PER_REQUEST_MAX);
    }
    int stale = 0;
    for (Batch batch : batches) {
      String topic =
          switch (batch.retry) {
            case "0" -> batch.topic;
            case "1" -> Names.RETRY_PREFIX + batch.consumerGroup + "_" + batch.topic;
            case "2" -> Names.RETRY_PREFIX + batch.consumerGroup + "+" + batch.topic;
            default -> throw Refusal.invalid("\"%s\" is not a kind of retry topic", batch.retry);
          };
      PopSubscription subscription =
          sources.pops().find(sources.shared().topics().require(topic), batch.consumerGroup);
      var handle = new ReceiptHandle(batch.popTime, requireNonNullElse(batch.reviveQueueId, 0));
      for (int bit : BitSet.valueOf(batch.bitSet).stream().toArray()) {
        stale +=
            subscription != null
                    && subscription.acknowledge(batch.queueId, batch.startOffset + bit, handle)
                ? 0
                : 1;
      }
    }
    return stale == 0
        ? Command.success()
        : Command.of(ResponseCode.SUCCESS, stale + " of the handles are stale");
  }

  private void hide(Frame request, Connection connection) {
    ReceiptHandle handle = ReceiptHandle.parse(request.string(HANDLE));
    long millis = invisibleMillis(request);
    PopSubscription subscription = shareOf(request);
    Delivery hidden =
        subscription == null
            ? null
            : subscription.hide(
                request.intValue(PopHandler.QUEUE_ID),
                request.longValue(OFFSET),
                handle,
                millis,
                Boolean.parseBoolean(request.stringOr(UNCOUNTED, "")));
    Command reply = hidden == null ? Command.of(ResponseCode.NO_MESSAGE, STALE) : Command.success();
    // Clients read these whatever the code.
    connection.reply(
        Caller.of(request),
        reply.withHeader(
            Map.of(
                "popTime",
                hidden == null ? 0 : hidden.popTime(),
                "invisibleTime",
                hidden == null || !handle.ordered()
                    ? millis
                    : hidden.visibleAt() - hidden.popTime(),
                "reviveQid",
                handle.reviveQueue())));
  }

  private @Nullable PopSubscription shareOf(Frame request) {
    Topic topic = sources.shared().topics().require(request.string(PopHandler.TOPIC));
    int queueId = request.intValue(PopHandler.QUEUE_ID);
    if (queueId < 0 || queueId >= TopicQueues.QUEUES_MAX) {
      throw new Refusal(Cause.ILLEGAL_MESSAGE, "queueId %d is illegal", queueId);
    }
    LiveQueue queue = topic.queues().find(queueId);
    long offset = request.longValue(OFFSET);
    if (queue == null || offset < 0 || offset >= queue.maxOffset()) {
      throw new Refusal(
          Cause.OFFSET_OUT_OF_RANGE,
          "queue %d of %s has no offset %d",
          queueId,
          topic.name(),
          offset);
    }
    return sources.pops().find(topic, request.string(PopHandler.GROUP));
  }
}
