package io.basaltmq.broker.send;

import io.basaltmq.broker.metadata.AutoCreation;
import io.basaltmq.broker.metadata.BuiltInTopics;
import io.basaltmq.broker.metadata.Topic;
import io.basaltmq.broker.metadata.Topics;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.SysFlag;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.Refusal;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.route.Permission;
import io.basaltmq.remoting.route.TopicConfig;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.FrameHandler;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.write.AppendBatch;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Serves one connection's sends. */
public final class SendHandler implements FrameHandler {
  /** Past this, what has been gathered goes to the writer while the rest of the read is encoded. */
  private static final int GATHERED_BYTES_MAX = 128 << 10;

  /** A record must come back to a consumer in one frame, and so must the ids of a batch. */
  private static final int PIECE_BYTES_MAX = Frame.BYTES_MAX - (64 << 10);

  private final Connection connection;
  private final SendWorkspace workspace;
  private final SendSettings settings;
  private final MessageStore store;
  private final Topics topics;
  private final AutoCreation creation;
  private final Envelope envelope;
  private @Nullable Topic lastTopic;
  private @Nullable PendingSends pending;

  private SendHandler(
      Connection connection,
      SendWorkspace workspace,
      SendSettings settings,
      MessageStore store,
      Topics topics,
      AutoCreation creation) {
    this.connection = connection;
    this.workspace = workspace;
    this.settings = settings;
    this.store = store;
    this.topics = topics;
    this.creation = creation;
    this.envelope = new Envelope(new byte[0], new Host(connection.peer()));
  }

  public static void addTo(
      Routes routes,
      SendSettings settings,
      MessageStore store,
      Topics topics,
      AutoCreation creation) {
    ThreadLocal<SendWorkspace> workspaces =
        ThreadLocal.withInitial(() -> new SendWorkspace(settings));
    routes.inPlace(
        connection ->
            new SendHandler(connection, workspaces.get(), settings, store, topics, creation),
        RequestCode.SEND,
        RequestCode.SEND_COMPACT,
        RequestCode.SEND_BATCH);
  }

  @Override
  public void handle(Frame request, Connection unused) {
    if (pending == null && !storeHasRoom()) {
      return;
    }
    SendFields fields = SendFields.of(request);
    Topic topic = topicOf(request, fields);
    if (topic == null) {
      return;
    }
    LiveQueue queue = queueOf(topic, request.intValue(fields.queueId()));
    fillEnvelope(request, fields, topic, queue);
    if (pending == null) {
      pending = workspace.takePending();
    }
    AppendBatch batch = pending.batch();
    try {
      encode(request, fields, topic, batch);
    } catch (RuntimeException refused) {
      batch.abandonOpen();
      throw refused;
    }
    workspace.encoder.copyUniqueKey(pending.uniqueKeys());
    pending.endRequest(request, queue);
    if (batch.bytes() >= GATHERED_BYTES_MAX) {
      endOfRun();
    }
  }

  @Override
  public void endOfRun() {
    PendingSends gathered = pending;
    pending = null;
    if (gathered != null && gathered.batch().pieceCount() > 0) {
      gathered.submit(connection, store.ring());
    } else if (gathered != null) {
      workspace.giveBack(gathered);
    }
  }

  /** If not, the request has been put off. */
  private boolean storeHasRoom() {
    String diskProblem = store.retention().diskProblem();
    if (diskProblem != null) {
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, "sends are refused: %s", diskProblem);
    }
    if (store.ring().hasRoom()) {
      return true;
    }
    connection.retryAfter(
        store
            .ring()
            .whenRoom()
            .exceptionally(
                timeout -> {
                  throw new Refusal(
                      ResponseCode.SYSTEM_BUSY,
                      "the broker is busy: its disk has not kept up for osPageCacheBusyTimeOutMills");
                }));
    return false;
  }

  /** Null if the request has been put off until its topic is created. */
  private @Nullable Topic topicOf(Frame request, SendFields fields) {
    Topic topic = lastTopic;
    if (topic != null
        && request.fieldEquals(fields.topic(), topic.nameBytes())
        && !topic.queues().isRetired()) {
      return topic;
    }
    String name = request.string(fields.topic());
    if (BuiltInTopics.isInternal(name)) {
      throw new Refusal(
          ResponseCode.NO_PERMISSION, "sending to the system topic %s is forbidden", name);
    }
    lastTopic = topics.find(name);
    if (lastTopic == null) {
      Topics.checkIsLegal(name);
      connection.retryAfter(
          creation.topicOfSend(
              name,
              request.stringOr(fields.template(), ""),
              request.intOr(fields.templateQueues(), 0),
              fields.isUnitMode(request)));
    }
    return lastTopic;
  }

  private LiveQueue queueOf(Topic topic, int queueId) {
    TopicConfig config = topic.config();
    // Routes steer other producers away, but an ordered topic's route is fixed.
    if (config.order() && !Permission.allows(settings.brokerPermission().get(), Permission.WRITE)) {
      throw new Refusal(
          ResponseCode.NO_PERMISSION, "brokerPermission forbids sending to this broker");
    }
    boolean leftToBroker = queueId < 0 && config.writeQueueNums() > 0;
    return topic.queue(
        leftToBroker ? ThreadLocalRandom.current().nextInt(config.writeQueueNums()) : queueId);
  }

  private void fillEnvelope(Frame request, SendFields fields, Topic topic, LiveQueue queue) {
    int sysFlag = request.intValue(fields.sysFlag());
    if ((sysFlag & SysFlag.UNCOMMITTED) != 0) {
      throw Refusal.unsupported("transactions");
    }
    if ((sysFlag & SysFlag.INNER_BATCH) != 0) {
      throw Refusal.unsupported("batches that are stored as one message");
    }
    boolean multiTag = topic.config().topicFilterType() == TopicConfig.FilterType.MULTI_TAG;
    envelope.topic = topic.nameBytes();
    envelope.queueId = queue.id();
    envelope.sysFlag = multiTag ? sysFlag | SysFlag.MULTI_TAG : sysFlag;
    envelope.flag = request.intValue(fields.flag());
    envelope.bornAtMillis = request.longValue(fields.bornAt());
    envelope.reconsumeTimes = request.intOr(fields.reconsumeTimes(), 0);
  }

  private void encode(Frame request, SendFields fields, Topic topic, AppendBatch batch) {
    ByteBuffer body = request.body();
    int bodyBytesMax = settings.bodyBytesMax().get();
    if (body.limit() == 0) {
      throw MessageEncoder.illegal("the message has no body");
    }
    if (body.limit() > bodyBytesMax) {
      throw MessageEncoder.illegal(
          "the body has %d bytes, and maxMessageSize is %d", body.limit(), bodyBytesMax);
    }
    int pieceBytesMax = Math.min(PIECE_BYTES_MAX, store.log().pieceBytesMax());
    PropertyCursor properties = request.properties(fields.properties(), workspace.cursor);
    if (!fields.isBatch(request)) {
      workspace.encoder.encodeOne(envelope, properties, body, batch);
    } else if (topic.name().startsWith(Names.RETRY_PREFIX)) {
      throw MessageEncoder.illegal("a batch cannot go to the retry topic %s", topic.name());
    } else {
      workspace.encoder.encodeBatch(envelope, properties, body, batch, pieceBytesMax);
    }
    if (batch.openBytes() > pieceBytesMax) {
      throw MessageEncoder.illegal(
          "stored, the send would take over %d bytes, more than a frame or a segment holds",
          pieceBytesMax);
    }
  }
}
