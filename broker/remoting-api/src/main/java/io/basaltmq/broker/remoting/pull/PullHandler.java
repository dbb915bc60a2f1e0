package io.basaltmq.broker.remoting.pull;

import io.basaltmq.broker.core.pull.Pull;
import io.basaltmq.broker.core.pull.PullBatch;
import io.basaltmq.broker.core.pull.PullStatus;
import io.basaltmq.broker.core.pull.Puller;
import io.basaltmq.broker.core.pull.SessionPulls;
import io.basaltmq.broker.remoting.client.RemotingSessions;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.FrameWriter;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.FrameHandler;
import io.basaltmq.remoting.transport.Routes;
import io.netty.buffer.ByteBuf;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Decodes one connection's pulls, and copies their messages from the log into the replies. */
public final class PullHandler implements FrameHandler {
  private static final FieldName GROUP = new FieldName("consumerGroup");
  private static final FieldName TOPIC = new FieldName("topic");
  private static final FieldName QUEUE_ID = new FieldName("queueId");
  private static final FieldName QUEUE_OFFSET = new FieldName("queueOffset");
  private static final FieldName COUNT_MAX = new FieldName("maxMsgNums");
  private static final FieldName BYTES_MAX = new FieldName("maxMsgBytes");
  private static final FieldName FLAGS = new FieldName("sysFlag");
  private static final FieldName COMMIT_OFFSET = new FieldName("commitOffset");
  private static final FieldName HOLD_MILLIS = new FieldName("suspendTimeoutMillis");
  private static final FieldName EXPRESSION = new FieldName("subscription");
  private static final FieldName EXPRESSION_TYPE = new FieldName("expressionType");
  private static final FieldName SUBSCRIPTION_VERSION = new FieldName("subVersion");
  private static final FieldName SUGGESTED_BROKER = new FieldName("suggestWhichBrokerId");
  private static final FieldName NEXT_OFFSET = new FieldName("nextBeginOffset");
  private static final FieldName MIN_OFFSET = new FieldName("minOffset");
  private static final FieldName MAX_OFFSET = new FieldName("maxOffset");
  private static final FieldName TOPIC_FLAG = new FieldName("topicSysFlag");
  private static final FieldName GROUP_FLAG = new FieldName("groupSysFlag");

  private static final int COMMITS = 1;
  private static final int MAY_WAIT = 2;
  private static final int CARRIES_SUBSCRIPTION = 4;
  private static final int CLASS_FILTER = 8;

  private static final int REPLY_BYTES_MAX = Frame.BYTES_MAX - (64 << 10);

  private final Puller puller;
  private final SessionPulls pulls;

  private PullHandler(Puller puller, SessionPulls pulls) {
    this.puller = puller;
    this.pulls = pulls;
  }

  public static void addTo(Routes routes, RemotingSessions sessions, Puller puller) {
    routes.inPlace(
        connection -> new PullHandler(puller, puller.open(sessions.of(connection))),
        RequestCode.PULL,
        RequestCode.LITE_PULL);
  }

  @Override
  public void handle(Frame request, Connection connection) {
    CompletableFuture<?> creation =
        puller.pull(pulls, decode(request), new Reply(connection, Caller.of(request)));
    if (creation != null) {
      connection.retryAfter(creation);
    }
  }

  private static Puller.Request decode(Frame request) {
    String group = request.string(GROUP);
    int flags = request.intValue(FLAGS);
    if ((flags & CLASS_FILTER) != 0) {
      throw Refusal.unsupported("class filters");
    }
    boolean subscribes = (flags & CARRIES_SUBSCRIPTION) != 0;
    return new Puller.Request(
        group,
        request.string(TOPIC),
        request.intValue(QUEUE_ID),
        request.longValue(QUEUE_OFFSET),
        request.intValue(COUNT_MAX),
        Math.min(request.intOr(BYTES_MAX, Integer.MAX_VALUE), REPLY_BYTES_MAX),
        // A client that knows no offset sends -1, and needs the pull's reply to learn one.
        (flags & COMMITS) == 0 ? -1 : request.longValue(COMMIT_OFFSET),
        (flags & MAY_WAIT) == 0
            ? OptionalLong.empty()
            : OptionalLong.of(request.longValue(HOLD_MILLIS)),
        subscribes ? request.stringOr(EXPRESSION_TYPE, "") : "",
        subscribes ? request.stringOr(EXPRESSION, "") : null,
        subscribes ? 0 : request.longValue(SUBSCRIPTION_VERSION));
  }

  private static int codeOf(PullStatus status) {
    return switch (status) {
      case FOUND -> ResponseCode.SUCCESS;
      case NO_MATCHED_MESSAGE, MESSAGE_WAS_REMOVING, OFFSET_NOT_IN_THIS_COPY ->
          ResponseCode.PULL_RETRY_IMMEDIATELY;
      case NO_MESSAGE_IN_QUEUE, OFFSET_OVERFLOW_ONE -> ResponseCode.PULL_NOT_FOUND;
      case OFFSET_OVERFLOW_BADLY, OFFSET_TOO_SMALL, OFFSET_RESET -> ResponseCode.PULL_OFFSET_MOVED;
    };
  }

  private record Reply(Connection connection, Caller caller) implements Puller.Reply {
    @Override
    public boolean isWanted() {
      return !caller.oneWay();
    }

    @Override
    public boolean send(Pull pull, PullBatch batch, boolean polled) {
      int code = codeOf(batch.status());
      FrameWriter frames = connection.frames();
      frames.beginResponse(code, caller.opaque(), batch.status().name());
      frames.field(SUGGESTED_BROKER, batch.nextBroker(pull.group()));
      frames.field(NEXT_OFFSET, batch.nextOffset());
      frames.field(MIN_OFFSET, batch.minOffset());
      frames.field(MAX_OFFSET, batch.maxOffset());
      frames.field(TOPIC_FLAG, pull.topic().config().topicSysFlag());
      frames.field(GROUP_FLAG, pull.group().groupSysFlag());
      frames.end(batch.bytes());
      ByteBuf frame = connection.bufferWithFrames(batch.bytes());
      if (!batch.copyTo(frame.nioBuffer(frame.writerIndex(), batch.bytes()))) {
        frame.release();
        return false;
      }
      connection.send(frame.writerIndex(frame.writerIndex() + batch.bytes()));
      connection.noteReply(caller, code, polled);
      return true;
    }

    @Override
    public void refuse(RuntimeException failure) {
      connection.refuse(caller, failure);
    }
  }
}
