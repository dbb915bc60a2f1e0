package io.basaltmq.broker.remoting.send;

import io.basaltmq.broker.core.send.Publisher;
import io.basaltmq.broker.core.send.SendSettings;
import io.basaltmq.common.message.PropertyCursor;
import io.basaltmq.remoting.protocol.Frame;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Connection;
import io.basaltmq.remoting.transport.FrameHandler;
import io.basaltmq.remoting.transport.Routes;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Serves one connection's sends. Those of one read go to the publisher as one batch. */
public final class SendHandler implements FrameHandler {
  /** What the connections of one event loop share, so that an idle one holds no buffers. */
  private record Workspace(PropertyCursor cursor, Deque<PendingSends> spares) {}

  private final Connection connection;
  private final Publisher publisher;
  private final SendSettings settings;
  private final Workspace workspace;
  private @Nullable FrameSend send;
  private @Nullable PendingSends pending;

  private SendHandler(
      Connection connection, Publisher publisher, SendSettings settings, Workspace workspace) {
    this.connection = connection;
    this.publisher = publisher;
    this.settings = settings;
    this.workspace = workspace;
  }

  public static void addTo(Routes routes, Publisher publisher, SendSettings settings) {
    ThreadLocal<Workspace> workspaces =
        ThreadLocal.withInitial(() -> new Workspace(new PropertyCursor(), new ArrayDeque<>()));
    routes.inPlace(
        connection -> new SendHandler(connection, publisher, settings, workspaces.get()),
        RequestCode.SEND,
        RequestCode.SEND_COMPACT,
        RequestCode.SEND_BATCH);
  }

  @Override
  public void handle(Frame request, Connection unused) {
    if (send == null) {
      send = new FrameSend(connection, workspace.cursor, request);
    }
    send.pointAt(request);
    if (pending == null) {
      PendingSends spare = workspace.spares.poll();
      pending = spare != null ? spare : new PendingSends(publisher, settings, workspace.spares);
    }
    pending.add(send, request);
    if (pending.isFull()) {
      endOfRun();
    }
  }

  @Override
  public void endOfRun() {
    PendingSends gathered = pending;
    pending = null;
    if (gathered != null) {
      gathered.submit(connection);
    }
  }
}
