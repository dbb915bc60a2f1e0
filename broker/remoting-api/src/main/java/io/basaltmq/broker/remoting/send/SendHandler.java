package io.basaltmq.broker.remoting.send;

import io.basaltmq.broker.core.metadata.AutoCreation;
import io.basaltmq.broker.core.metadata.BuiltInTopics;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.send.MessageEncoder;
import io.basaltmq.broker.core.send.Route;
import io.basaltmq.broker.core.send.SendRefusals;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.SysFlag;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.FrameHandler;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.write.AppendBatch;
import io.basaltmq.store.file.write.AppendRing;
import io.basaltmq.timer.Delays;
import io.basaltmq.transaction.Halves;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves one connection's sends. */
public final class SendHandler implements FrameHandler {
  /**
   * What sends go to.
   *
   * @param delays makes a new one for each thread that asks, as {@code halves} does
   */
  public record Targets(
      MessageStore store,
      Topics topics,
      AutoCreation creation,
      DeadLetters deadLetters,
      Supplier<Delays> delays,
      Supplier<Halves> halves,
      Activity activity) {}

  /** Past this, what has been gathered goes to the writer while the rest of the read is encoded. */
  private static final int GATHERED_BYTES_MAX = 128 << 10;

  /** A record must come back to a consumer in one frame, and so must the ids of a batch. */
  private static final int PIECE_BYTES_MAX = Frame.BYTES_MAX - (64 << 10);

  /** Keeps room in a segment for what retries and timers add to a record. */
  private static final int GROWTH_BYTES = 1536;

  private final Connection connection;
  private final SendWorkspace workspace;
  private final SendSettings settings;
  private final Targets targets;
  private final Envelope envelope;
  private final int pieceBytesMax;
  private boolean flaggedAsHalf;
  private @Nullable Topic lastTopic;
  private @Nullable PendingSends pending;

  private SendHandler(
      Connection connection, SendWorkspace workspace, SendSettings settings, Targets targets) {
    this.connection = connection;
    this.workspace = workspace;
    this.settings = settings;
    this.targets = targets;
    this.envelope = new Envelope(new byte[0], new Host(connection.peer()));
    this.pieceBytesMax =
        Math.min(PIECE_BYTES_MAX, targets.store.log().pieceBytesMax() - GROWTH_BYTES);
  }

  public static void addTo(Routes routes, SendSettings settings, Targets targets) {
    ThreadLocal<SendWorkspace> workspaces =
        ThreadLocal.withInitial(
            () ->
                new SendWorkspace(
                    settings,
                    targets.activity,
                    new MessageEncoder(settings, targets.delays.get(), targets.halves.get())));
    routes.inPlace(
        connection -> new SendHandler(connection, workspaces.get(), settings, targets),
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
    Route route = routeOf(request, fields);
    if (route == null) {
      return;
    }
    fillEnvelope(request, fields, route);
    if (pending == null) {
      pending = workspace.takePending();
    }
    AppendBatch batch = pending.batch();
    try {
      batch.endPiece(encode(request, fields, route, batch), route.topic().queues());
    } catch (RuntimeException refused) {
      batch.abandonOpen();
      throw refused;
    }
    pending.noteRequest(request, route, workspace.encoder);
    if (batch.bytes() >= GATHERED_BYTES_MAX) {
      endOfRun();
    }
  }

  @Override
  public void endOfRun() {
    PendingSends gathered = pending;
    pending = null;
    if (gathered != null && gathered.batch().pieceCount() > 0) {
      gathered.submit(connection, targets.store.ring());
    } else if (gathered != null) {
      workspace.giveBack(gathered);
    }
  }

  /** If not, the request has been put off. */
  private boolean storeHasRoom() {
    SendRefusals.checkStore(targets.store);
    AppendRing ring = targets.store.ring();
    if (ring.hasRoom()) {
      return true;
    }
    connection.retryAfter(SendRefusals.roomIn(ring));
    return false;
  }

  /** Null if the request has been put off until a topic or group is created. */
  private @Nullable Route routeOf(Frame request, SendFields fields) {
    Topic named = topicOf(request, fields);
    if (named == null) {
      return null;
    }
    // Routes steer other producers away, but an ordered topic's route is fixed.
    if (named.config().order()
        && !Permission.allows(settings.brokerPermission().get(), Permission.WRITE)) {
      throw SendRefusals.brokerIsReadOnly();
    }
    int queueId = request.intValue(fields.queueId());
    LiveQueue queue = queueId < 0 ? named.anyQueue() : named.queue(queueId);
    if (!named.isForRetries()) {
      return new Route(named, queue, false, false);
    }
    if (fields.isBatch(request)) {
      throw SendRefusals.illegal("a batch cannot go to the retry topic %s", named.name());
    }
    Topic target = targets.deadLetters.targetOf(named, request, fields, connection);
    if (target == null) {
      return null;
    }
    return target.equals(named)
        ? new Route(named, queue, true, false)
        : new Route(target, target.anyQueue(), true, true);
  }

  private @Nullable Topic topicOf(Frame request, SendFields fields) {
    Topic topic = lastTopic;
    if (topic != null
        && request.fieldEquals(fields.topic(), topic.nameBytes())
        && !topic.queues().isRetired()) {
      return topic;
    }
    String name = request.string(fields.topic());
    if (BuiltInTopics.isInternal(name)) {
      throw SendRefusals.systemTopic(name);
    }
    lastTopic = targets.topics.find(name);
    if (lastTopic == null) {
      Topics.checkIsLegal(name);
      connection.retryAfter(
          targets.creation.topicOfSend(
              name,
              request.stringOr(fields.template(), ""),
              request.intOr(fields.templateQueues(), 0),
              fields.isUnitMode(request)));
    }
    return lastTopic;
  }

  private void fillEnvelope(Frame request, SendFields fields, Route route) {
    int sysFlag = request.intValue(fields.sysFlag());
    flaggedAsHalf = (sysFlag & SysFlag.UNCOMMITTED) != 0;
    sysFlag &= ~SysFlag.ROLLED_BACK;
    if ((sysFlag & SysFlag.INNER_BATCH) != 0) {
      throw Refusal.unsupported("batches that are stored as one message");
    }
    boolean multiTag = route.topic().config().topicFilterType() == TopicConfig.FilterType.MULTI_TAG;
    envelope.topic = route.topic().nameBytes();
    envelope.queueId = route.queue().id();
    envelope.sysFlag = multiTag ? sysFlag | SysFlag.MULTI_TAG : sysFlag;
    envelope.flag = request.intValue(fields.flag());
    envelope.bornAtMillis = request.longValue(fields.bornAt());
    envelope.reconsumeTimes = request.intOr(fields.reconsumeTimes(), 0);
    envelope.link = 0;
  }

  /** Returns the queue that the records go to. */
  private LiveQueue encode(Frame request, SendFields fields, Route route, AppendBatch batch) {
    ByteBuffer body = request.body();
    SendRefusals.checkBody(body.limit(), settings.bodyBytesMax().get());
    PropertyCursor properties = request.properties(fields.properties(), workspace.cursor);
    LiveQueue queue = route.queue();
    if (fields.isBatch(request)) {
      workspace.encoder.encodeBatch(envelope, properties, body, route, batch, pieceBytesMax);
    } else {
      queue = workspace.encoder.encodeOne(envelope, properties, body, route, batch);
    }
    if (flaggedAsHalf && !workspace.encoder.wasTransactional()) {
      throw SendRefusals.illegal(
          "sysFlag says that the message is uncommitted, but it lacks TRAN_MSG=true");
    }
    SendRefusals.checkFits(batch, pieceBytesMax);
    return queue;
  }
}
