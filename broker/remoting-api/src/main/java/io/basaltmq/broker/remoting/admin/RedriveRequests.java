package io.basaltmq.broker.remoting.admin;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.MoreExecutors;
import io.basaltmq.broker.core.admin.RedriveAdmin;
import io.basaltmq.broker.core.admin.WaitingLetters;
import io.basaltmq.broker.core.metadata.ConsumerOffsets;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.metadata.Groups;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.log.DamagedLogException;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.file.write.AppendBatch;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Serves the requests of {@link RedriveAdmin}. */
public final class RedriveRequests {
  /** Where a client that gave the message back by sending it has written its count of retries. */
  private static final String RETRY_COUNT = "RECONSUME_TIME";

  private static final int SYNC_WAITS_MAX = 12;
  private static final int BATCH_MESSAGES = 256;
  private static final int BATCH_BYTES = 256 << 10;

  private final MessageStore store;
  private final Topics topics;
  private final Groups groups;
  private final ConsumerOffsets offsets;

  public RedriveRequests(
      MessageStore store, Topics topics, Groups groups, ConsumerOffsets offsets) {
    this.store = store;
    this.topics = topics;
    this.groups = groups;
    this.offsets = offsets;
  }

  public void addTo(Routes routes, Executor disk) {
    routes.onBlocking(
        RequestCode.LIST_DEAD_LETTERS,
        disk,
        (request, peer) ->
            Command.success()
                .withJsonBody(
                    waiting(groups.require(request.header(RedriveAdmin.OfGroup.class).group()))));
    // One at a time, so that two operators never redrive the same message.
    routes.onBlocking(
        RequestCode.REDRIVE,
        MoreExecutors.newSequentialExecutor(disk),
        (request, peer) ->
            Command.success().withHeader(redrive(request.header(RedriveAdmin.Order.class))));
  }

  private RedriveAdmin.Waiting waiting(GroupConfig group) {
    Topic dead = topics.find(group.deadLetterTopic());
    return new RedriveAdmin.Waiting(
        dead == null ? List.of() : new WaitingLetters(dead, offsets).ranges());
  }

  private RedriveAdmin.Done redrive(RedriveAdmin.Order order) throws IOException {
    if (order.limit() < 1 || order.to() < 0) {
      throw Refusal.invalid(
          "cannot redrive %d messages below offset %d", order.limit(), order.to());
    }
    GroupConfig group = groups.require(order.group());
    Topic dead = topics.require(group.deadLetterTopic());
    LiveQueue queue = dead.queue(order.queueId());
    var waiting = new WaitingLetters(dead, offsets);
    long from = waiting.firstIn(queue);
    if (from >= Math.min(order.to(), queue.maxOffset())) {
      return new RedriveAdmin.Done(0, 0, from);
    }
    Topic retries = retryTopic(group);
    var entries = new QueueEntries(BATCH_MESSAGES);
    queue.read(from, (int) Longs.min(BATCH_MESSAGES, order.limit(), order.to() - from), entries);

    var stored = new CompletableFuture<>();
    var batch = new AppendBatch(() -> stored.complete(null));
    var encoder = new RecordEncoder(store.host());
    int passed = 0;
    int damaged = 0;
    try (LogReader reader = store.log().reader()) {
      for (; passed < entries.count() && batch.bytes() < BATCH_BYTES; passed++) {
        try {
          MessageRecord letter = reader.read(entries.logOffset(passed));
          if (letter != null) {
            addCopy(letter, retries, encoder, batch);
          }
        } catch (DamagedLogException e) {
          damaged++;
        }
      }
    }
    batch.requireSync();
    batch.requireConfirmation();
    store.ring().submit(batch);
    stored.join();
    checkStored(batch);
    awaitSync();
    waiting.noteRedriven(queue, from + passed);
    offsets.save();
    return new RedriveAdmin.Done(batch.pieceCount(), damaged, waiting.firstIn(queue));
  }

  private Topic retryTopic(GroupConfig group) {
    String diskProblem = store.retention().diskProblem();
    if (diskProblem != null) {
      throw new Refusal(Cause.UNAVAILABLE, "nothing is redriven: %s", diskProblem);
    }
    if (group.retryQueueNums() == 0) {
      throw Refusal.invalid(
          "the group %s takes no retries: its retryQueueNums is 0", group.groupName());
    }
    topics.createIfAbsent(
        TopicConfig.of(group.retryTopic(), group.retryQueueNums(), Permission.READ_WRITE));
    Topic topic = topics.require(group.retryTopic());
    if (!Permission.allows(topic.config().perm(), Permission.WRITE)) {
      throw new Refusal(Cause.FORBIDDEN, "the topic %s may not be written", topic.name());
    }
    return topic;
  }

  /** The copy keeps RETRY_TOPIC, from which a consumer takes the topic that it shows. */
  private void addCopy(
      MessageRecord letter, Topic retries, RecordEncoder encoder, AppendBatch batch) {
    LiveQueue queue = retries.anyQueue();
    Envelope envelope = Envelope.ofCopy(letter, retries.nameBytes(), queue.id());
    envelope.reconsumeTimes = 0;
    var properties = new ByteSink(512);
    for (PropertyCursor pair = letter.properties(); pair.next(); ) {
      if (pair.property() != Property.CHECKSUM && !pair.name().equals(RETRY_COUNT)) {
        pair.copyTo(properties);
      }
    }
    encoder.encode(envelope, letter, properties, batch.records());
    if (batch.openBytes() > store.log().pieceBytesMax()) {
      throw new Refusal(
          Cause.ILLEGAL_MESSAGE,
          "a copy of the dead letter at log offset %d does not fit a segment",
          letter.logOffset());
    }
    batch.endRecord(letter.tagHash());
    batch.endPiece(queue);
  }

  /** The copies can be consumed already, so a slow disk is waited out. */
  private void awaitSync() {
    long end = store.log().end();
    for (int waits = 0; store.log().flushed() < end; waits++) {
      if (waits == SYNC_WAITS_MAX) {
        throw new Refusal(
            Cause.UNAVAILABLE,
            "the disk does not sync: the last dead letters were redriven, and the next run repeats them");
      }
      store.ring().sync().exceptionally(timedOut -> null).join();
    }
  }

  private static void checkStored(AppendBatch batch) {
    for (int i = 0; i < batch.pieceCount(); i++) {
      String problem =
          switch (batch.piece(i).status()) {
            case STORED, SYNC_TIMED_OUT, COPY_TIMED_OUT, TOO_FEW_SLAVES -> null;
            case TOPIC_DELETED -> "the retry topic is being deleted";
            case FAILED -> batch.failure();
          };
      if (problem != null) {
        throw new Refusal(
            Cause.UNAVAILABLE, "%d dead letters still wait: %s", batch.pieceCount(), problem);
      }
    }
  }
}
