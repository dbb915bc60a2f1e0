package io.basaltmq.broker.remoting.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.send.SendRefusals;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.broker.core.stats.MessageKind;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.write.AppendBatch;
import io.basaltmq.store.file.write.AppendRing;
import io.basaltmq.store.file.write.AppendStatus;
import io.basaltmq.timer.Delays;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a message that a consumer failed on: to be retried later, or as a dead letter. */
public final class SendBackRequests {
  /**
   * The request's header.
   *
   * @param delayLevel 0 leaves the back-off to the broker, and below that the consumer gives up
   */
  private record SendBack(
      long offset,
      String group,
      int delayLevel,
      boolean unitMode,
      @Nullable Integer maxReconsumeTimes) {}

  private static final int FIRST_RETRY_LEVEL = 3;
  private static final Set<Property> REPLACED = Set.of(Property.DELAY_LEVEL);

  private final SendSettings settings;
  private final SendHandler.Targets targets;
  private final Groups groups;
  private final OffsetLookup lookup;

  public SendBackRequests(
      SendSettings settings, SendHandler.Targets targets, Groups groups, OffsetLookup lookup) {
    this.settings = settings;
    this.targets = targets;
    this.groups = groups;
    this.lookup = lookup;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onDeferred(
        RequestCode.SEND_BACK, disk, (request, peer) -> sendBack(request.header(SendBack.class)));
  }

  /**
   * Makes a dead letter of the message at this log offset. It blocks, and the result fails unless
   * that is stored.
   */
  public CompletableFuture<?> giveUp(GroupConfig group, long logOffset) {
    return sendBack(new SendBack(logOffset, group.groupName(), -1, false, null))
        .thenAccept(
            reply -> {
              if (reply.code() != ResponseCode.SUCCESS) {
                throw new Refusal(Cause.UNAVAILABLE, "%s", reply.remark());
              }
            });
  }

  private CompletableFuture<Command> sendBack(SendBack header) {
    if (groups.find(header.group) == null) {
      targets.creation().group(header.group).join();
    }
    GroupConfig group = requireNonNull(groups.find(header.group));
    if (!Permission.allows(settings.brokerPermission().get(), Permission.WRITE)) {
      throw SendRefusals.brokerIsReadOnly();
    }
    // Also on a disk that is too full for sends: the group must get past it to free the log.
    SendRefusals.checkReplicas(targets.store());
    AppendRing ring = targets.store().ring();
    if (!ring.hasRoom()) {
      SendRefusals.roomIn(ring).toCompletableFuture().join();
    }
    MessageRecord failed = messageAt(header.offset);
    int retriesMax = requireNonNullElse(header.maxReconsumeTimes, group.retryMaxTimes());
    if (header.delayLevel < 0 || failed.reconsumeTimes() >= retriesMax) {
      return append(
              failed,
              writable(group.deadLetterTopic(), () -> targets.creation().deadLetterTopic(group)),
              0)
          .thenApply(reply -> countDeadLetter(reply, failed, group));
    }
    if (group.retryQueueNums() == 0) {
      // The group's way of saying that it wants no retries.
      return CompletableFuture.completedFuture(Command.success());
    }
    long level =
        header.delayLevel > 0
            ? header.delayLevel
            : FIRST_RETRY_LEVEL + Math.max(0L, failed.reconsumeTimes());
    return append(
            failed,
            writable(
                group.retryTopic(), () -> targets.creation().retryTopic(group, header.unitMode)),
            level)
        .thenApply(reply -> countSendBack(reply, failed, group));
  }

  private Command countDeadLetter(Command reply, MessageRecord failed, GroupConfig group) {
    if (reply.code() == ResponseCode.SUCCESS) {
      targets.activity().listener().deadLettered(firstTopicOf(failed), group.groupName());
    }
    return countSendBack(reply, failed, group);
  }

  private Command countSendBack(Command reply, MessageRecord failed, GroupConfig group) {
    if (reply.code() == ResponseCode.SUCCESS) {
      targets.activity().sentBack(firstTopicOf(failed), group.groupName());
    }
    return reply;
  }

  private static String firstTopicOf(MessageRecord failed) {
    String retried = failed.property(Property.RETRY_TOPIC);
    return Names.topicProblem(retried).isEmpty() ? retried : failed.topic();
  }

  private MessageRecord messageAt(long logOffset) {
    return lookup
        .messageAt(logOffset)
        .map(bytes -> new MessageRecord().at(ByteBuffer.wrap(bytes), 0))
        .filter(record -> targets.topics().find(record.topic()) != null)
        .orElseThrow(() -> Refusal.noMessageAt(logOffset));
  }

  private Topic writable(String name, Supplier<CompletableFuture<?>> create) {
    if (targets.topics().find(name) == null) {
      create.get().join();
    }
    Topic topic = targets.topics().require(name);
    if (!Permission.allows(topic.config().perm(), Permission.WRITE)) {
      throw new Refusal(Cause.FORBIDDEN, "the topic %s may not be written", name);
    }
    return topic;
  }

  /** Level 0 means no delay. */
  private CompletableFuture<Command> append(MessageRecord failed, Topic topic, long level) {
    LiveQueue queue = topic.anyQueue();
    Envelope envelope = Envelope.ofCopy(failed, topic.nameBytes(), queue.id());
    envelope.reconsumeTimes = Ints.saturatedCast(failed.reconsumeTimes() + 1L);
    var properties = new ByteSink(512);
    int tagHash = failed.properties().copyRestExcept(REPLACED, properties);
    addOrigin(failed, properties);
    if (level > 0) {
      Property.DELAY_LEVEL.write(level, properties);
      Delays delays = targets.delays().get();
      SendRefusals.applyDelay(delays, envelope, properties);
      queue = delays.timerQueue();
    }
    if (properties.size() > RecordEncoder.PROPERTIES_BYTES_MAX) {
      throw SendRefusals.illegal("the properties leave no room for those of a retry");
    }
    var done = new CompletableFuture<>();
    var batch = new AppendBatch(() -> done.complete(null));
    new RecordEncoder(settings.storeHost()).encode(envelope, failed, properties, batch.records());
    SendRefusals.checkFits(
        batch, targets.store().log().pieceBytesMax() - SendRefusals.DELIVERY_BYTES);
    batch.endRecord(tagHash);
    batch.endPiece(queue, topic.queues());
    // Success lets the consumer pass the original, so a failover must not take the copy.
    batch.requireConfirmation();
    targets.store().ring().submit(batch);
    return done.thenApply(stored -> replyTo(batch, topic));
  }

  private static void addOrigin(MessageRecord failed, ByteSink properties) {
    if (!failed.properties().find(Property.RETRY_TOPIC)) {
      Property.RETRY_TOPIC.write(failed.topic().getBytes(UTF_8), properties);
    }
    if (!failed.properties().find(Property.ORIGIN_MESSAGE_ID)) {
      Property.ORIGIN_MESSAGE_ID.beginValue(properties);
      failed.storeHost().writeMessageId(failed.logOffset(), properties);
      Property.endValue(properties);
    }
  }

  /** After an error the client sends the message again, so one that is in the log is a success. */
  private Command replyTo(AppendBatch batch, Topic topic) {
    AppendBatch.Piece piece = batch.piece(0);
    if (piece.status().isInLog()) {
      targets
          .activity()
          .sent(topic, MessageKind.NORMAL, 1, piece.bytes(), targets.activity().nowNanos());
      return Command.success();
    }
    if (piece.status() == AppendStatus.TOPIC_DELETED) {
      throw Topics.missing(topic.name());
    }
    return Command.of(ResponseCode.SERVICE_NOT_AVAILABLE, batch.failure());
  }
}
