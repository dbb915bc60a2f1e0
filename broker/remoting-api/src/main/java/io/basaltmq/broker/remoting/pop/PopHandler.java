package io.basaltmq.broker.remoting.pop;

import io.basaltmq.broker.core.pop.Popper;
import io.basaltmq.broker.core.pop.SessionPops;
import io.basaltmq.broker.remoting.client.RemotingSessions;
import io.basaltmq.remoting.protocol.FieldName;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Caller;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.FrameHandler;
import io.basaltmq.remoting.transport.Routes;
import java.util.concurrent.CompletableFuture;

/** Decodes one connection's pops, and its requests to be told when a pop would find something. */
public final class PopHandler implements FrameHandler {
  static final FieldName GROUP = new FieldName("consumerGroup");
  static final FieldName TOPIC = new FieldName("topic");
  static final FieldName QUEUE_ID = new FieldName("queueId");

  private static final FieldName COUNT_MAX = new FieldName("maxMsgNums");
  private static final FieldName POLL_MILLIS = new FieldName("pollTime");
  private static final FieldName INIT_MODE = new FieldName("initMode");
  private static final FieldName EXPRESSION = new FieldName("exp");
  private static final FieldName EXPRESSION_TYPE = new FieldName("expType");
  private static final FieldName ORDERED = new FieldName("order");
  private static final FieldName ATTEMPT_ID = new FieldName("attemptId");

  private final Popper popper;
  private final SessionPops pops;

  private PopHandler(Popper popper, SessionPops pops) {
    this.popper = popper;
    this.pops = pops;
  }

  public static void addTo(Routes routes, RemotingSessions sessions, Popper popper) {
    routes.inPlace(
        connection -> new PopHandler(popper, popper.open(sessions.of(connection))),
        RequestCode.POP,
        RequestCode.NOTIFICATION);
  }

  @Override
  public void handle(Frame request, Connection connection) {
    CompletableFuture<?> creation =
        popper.pop(pops, decode(request), new PopReply(connection, Caller.of(request)));
    if (creation != null) {
      connection.retryAfter(creation);
    }
  }

  private static Popper.Request decode(Frame request) {
    boolean takes = request.code() == RequestCode.POP;
    return new Popper.Request(
        request.string(GROUP),
        request.string(TOPIC),
        request.intValue(QUEUE_ID),
        takes,
        takes ? request.intValue(COUNT_MAX) : 0,
        takes ? request.longValue(PopReply.INVISIBLE_MILLIS) : 0,
        request.longValue(POLL_MILLIS),
        Boolean.parseBoolean(request.stringOr(ORDERED, "")),
        request.stringOr(ATTEMPT_ID, ""),
        takes && request.intOr(INIT_MODE, 1) == 0,
        request.stringOr(EXPRESSION_TYPE, ""),
        request.stringOr(EXPRESSION, ""));
  }
}
