package io.basaltmq.broker.remoting.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAlias;
import io.basaltmq.broker.core.client.Producers;
import io.basaltmq.broker.core.client.Session;
import io.basaltmq.broker.core.metadata.BuiltInTopics;
import io.basaltmq.broker.core.metadata.Topic;
import io.basaltmq.broker.core.send.MessageEncoder;
import io.basaltmq.broker.core.send.Route;
import io.basaltmq.broker.core.send.SendRefusals;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.broker.core.stats.MessageKind;
import io.basaltmq.broker.remoting.client.RemotingSession;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.Names;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.common.message.SysFlag;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.Permission;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.Routes;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.write.AppendBatch;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands a consumer's reply to the producer that waits for it, and keeps a copy in the reply topic.
 */
public final class ReplyRequests {
  /** The header of a send, in either form. */
  private record Sent(
      @JsonAlias("a") String producerGroup,
      @JsonAlias("b") String topic,
      @JsonAlias("c") @Nullable String defaultTopic,
      @JsonAlias("d") @Nullable Integer defaultTopicQueueNums,
      @JsonAlias("e") int queueId,
      @JsonAlias("f") int sysFlag,
      @JsonAlias("g") long bornTimestamp,
      @JsonAlias("h") int flag,
      @JsonAlias("i") String properties,
      @JsonAlias("j") @Nullable Integer reconsumeTimes,
      @JsonAlias("k") boolean unitMode) {}

  private record Delivery(
      String producerGroup,
      String topic,
      String defaultTopic,
      int defaultTopicQueueNums,
      int queueId,
      int sysFlag,
      long bornTimestamp,
      int flag,
      String properties,
      int reconsumeTimes,
      boolean unitMode,
      String bornHost,
      String storeHost,
      long storeTimestamp) {}

  private record Place(String msgId, int queueId, long queueOffset) {}

  private static final Duration DELIVERY_TIMEOUT = Duration.ofSeconds(10);

  private final SendSettings settings;
  private final SendHandler.Targets targets;
  private final Producers producers;
  private final Supplier<Boolean> storesReplies;
  private final ThreadLocal<MessageEncoder> encoders;
  private final Undelivered undelivered = new Undelivered();

  public ReplyRequests(
      SendSettings settings,
      SendHandler.Targets targets,
      Producers producers,
      Supplier<Boolean> storesReplies) {
    this.settings = settings;
    this.targets = targets;
    this.producers = producers;
    this.storesReplies = storesReplies;
    this.encoders =
        ThreadLocal.withInitial(
            () -> new MessageEncoder(settings, targets.delays().get(), targets.halves().get()));
  }

  public void addTo(Routes routes) {
    for (int code : List.of(RequestCode.SEND_REPLY, RequestCode.SEND_REPLY_COMPACT)) {
      routes.limitBody(Frame.BYTES_MAX - (128 << 10), code);
      routes.inPlace(
          opened ->
              (frame, replier) -> {
                routes.checkBody(frame);
                serve(frame, replier);
              },
          code);
    }
  }

  private void serve(Frame frame, Connection replier) {
    Caller caller = Caller.of(frame);
    replier.whenDone(
        reply(frame.toCommand(), replier),
        (answer, failure) -> {
          if (failure == null) {
            replier.reply(caller, answer);
          } else {
            replier.refuse(caller, failure);
          }
          replier.discharge(1);
        });
    // Only so that a stop waits for the answer.
    replier.charge(1);
  }

  private CompletableFuture<Command> reply(Command request, Connection replier) {
    Sent header = request.header(Sent.class);
    if (BuiltInTopics.isInternal(header.topic)) {
      throw SendRefusals.systemTopic(header.topic);
    }
    Topic topic = targets.topics().require(header.topic);
    if (topic.config().order()
        && !Permission.allows(settings.brokerPermission().get(), Permission.WRITE)) {
      throw SendRefusals.brokerIsReadOnly();
    }
    SendRefusals.checkBody(request.body().length, settings.bodyBytesMax().get());
    var route =
        new Route(
            topic,
            header.queueId < 0 ? topic.anyQueue() : topic.queue(header.queueId),
            false,
            false);
    var stored = new CompletableFuture<>();
    var batch = new AppendBatch(() -> stored.complete(null));
    encode(header, request.body(), replier, route, batch);
    CompletableFuture<?> delivered = deliver(header, request.body(), replier);
    // The requester is served whether or not the store can take the copy.
    if (!storesReplies.get()
        || targets.store().retention().diskProblem() != null
        || !targets.store().ring().hasRoom()) {
      return delivered.thenApply(done -> notStored(route));
    }
    targets.store().ring().submit(batch);
    return stored
        .thenApply(done -> replyTo(batch, route))
        .thenCombine(delivered, (reply, done) -> reply);
  }

  private void encode(
      Sent header, byte[] body, Connection replier, Route route, AppendBatch batch) {
    var envelope = new Envelope(route.topic().nameBytes(), new Host(replier.peer()));
    envelope.queueId = route.queue().id();
    envelope.sysFlag = header.sysFlag & ~(SysFlag.ROLLED_BACK | SysFlag.INNER_BATCH);
    envelope.flag = header.flag;
    envelope.bornAtMillis = header.bornTimestamp;
    LiveQueue queue =
        encoders
            .get()
            .encodeOne(envelope, propertiesOf(header), ByteBuffer.wrap(body), route, batch);
    if (encoders.get().wasTransactional()) {
      throw SendRefusals.illegal("a reply cannot be transactional");
    }
    SendRefusals.checkFits(
        batch, targets.store().log().pieceBytesMax() - SendRefusals.DELIVERY_BYTES);
    batch.endPiece(queue, route.topic().queues());
  }

  private CompletableFuture<?> deliver(Sent header, byte[] body, Connection replier) {
    PropertyCursor pair = propertiesOf(header);
    if (!pair.find(Property.REPLY_TO_CLIENT)) {
      throw new Refusal(Cause.FAILED, "the reply lacks the property REPLY_TO_CLIENT");
    }
    String clientId = pair.value();
    Session session = producers.sessionOf(clientId);
    if (session == null) {
      return CompletableFuture.failedFuture(undelivered(clientId, "it is not connected"));
    }
    Connection requester = RemotingSession.connectionOf(session);
    int bytes = body.length + header.properties.length();
    if (!undelivered.tryAdd(requester, bytes)) {
      return CompletableFuture.failedFuture(
          undelivered(clientId, "too many earlier replies are not acknowledged"));
    }
    return requester
        .call(
            Command.of(RequestCode.DELIVER_REPLY)
                .withHeader(deliveryOf(header, replier))
                .withBody(body),
            DELIVERY_TIMEOUT)
        .handle(
            (answer, failure) -> {
              undelivered.remove(requester, bytes);
              if (failure != null || answer.code() != ResponseCode.SUCCESS) {
                throw undelivered(
                    clientId, failure != null ? "it did not answer" : answer.remark());
              }
              return answer;
            });
  }

  private Delivery deliveryOf(Sent header, Connection replier) {
    long now = settings.clock().millis();
    var properties = new ByteSink(512);
    propertiesOf(header).copyRestExcept(Set.of(Property.REPLY_PUSHED_AT), properties);
    Property.REPLY_PUSHED_AT.write(now, properties);
    return new Delivery(
        header.producerGroup,
        header.topic,
        requireNonNullElse(header.defaultTopic, Names.TEMPLATE_TOPIC),
        requireNonNullElse(header.defaultTopicQueueNums, 0),
        header.queueId,
        header.sysFlag,
        header.bornTimestamp,
        header.flag,
        new String(properties.toArray(), UTF_8),
        requireNonNullElse(header.reconsumeTimes, 0),
        header.unitMode,
        new Host(replier.peer()).toString(),
        settings.storeHost().toString(),
        now);
  }

  private Command replyTo(AppendBatch batch, Route route) {
    AppendBatch.Piece piece = batch.piece(0);
    if (!piece.status().isInLog()) {
      return notStored(route);
    }
    targets
        .activity()
        .sent(route.topic(), MessageKind.NORMAL, 1, piece.bytes(), targets.activity().nowNanos());
    return Command.success()
        .withHeader(
            new Place(
                settings.storeHost().messageId(piece.logOffset()),
                route.queue().id(),
                piece.queueOffset()));
  }

  private static Command notStored(Route route) {
    return Command.success().withHeader(new Place("0", route.queue().id(), 0));
  }

  private static Refusal undelivered(String clientId, String cause) {
    return new Refusal(
        Cause.FAILED, "push reply message fail: the reply did not reach <%s>: %s", clientId, cause);
  }

  private static PropertyCursor propertiesOf(Sent header) {
    byte[] text = header.properties.getBytes(UTF_8);
    return new PropertyCursor().over(text, 0, text.length);
  }
}
