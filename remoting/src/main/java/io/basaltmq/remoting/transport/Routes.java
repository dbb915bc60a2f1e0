package io.basaltmq.remoting.transport;

import static com.google.common.base.Preconditions.checkArgument;

import io.basaltmq.remoting.protocol.Command;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Which handler serves which request code. Any other code is answered "not supported". */
public final class Routes {
  /**
   * What a blocking request counts toward its connection's limit, for the reply that it may build.
   */
  private static final int BLOCKING_CHARGE_BYTES = 1 << 20;

  /** Lets a connection have 64 deferred requests in hand. */
  private static final int DEFERRED_CHARGE_BYTES = 64 << 10;

  /** Serves a request as plain data. A thrown {@link Refusal} becomes the reply. */
  @FunctionalInterface
  public interface Handler {
    Command handle(Command request, Connection connection) throws IOException;
  }

  /** Begins to serve a request. A {@link Refusal}, thrown now or later, becomes the reply. */
  @FunctionalInterface
  public interface DeferredHandler {
    CompletionStage<Command> handle(Command request, Connection connection);
  }

  private final Map<Integer, Function<Connection, FrameHandler>> factories = new HashMap<>();

  /** Serves a hot request in place, with a handler made for each connection that sends it. */
  public void inPlace(Function<Connection, FrameHandler> factory, int... codes) {
    for (int code : codes) {
      checkArgument(factories.put(code, factory) == null, "code %s is routed twice", code);
    }
  }

  /** Serves a request on the event loop, in the order of arrival. The handler must not block. */
  public void on(int code, Handler handler) {
    route(
        code,
        (frame, connection) ->
            connection.reply(Caller.of(frame), answer(handler, frame.toCommand(), connection)));
  }

  /** Serves a request that may wait for a disk or another server. */
  public void onBlocking(int code, Executor executor, Handler handler) {
    onBlockingAfter(code, () -> CompletableFuture.completedFuture(null), executor, handler);
  }

  /** Like {@link #onBlocking}, once something that each request begins has completed. */
  public void onBlockingAfter(
      int code, Supplier<CompletionStage<?>> first, Executor executor, Handler handler) {
    defer(
        code,
        BLOCKING_CHARGE_BYTES,
        (request, connection) ->
            first.get().thenApplyAsync(done -> answer(handler, request, connection), executor));
  }

  /** Serves a request whose small reply comes later, with no thread waiting for it. */
  public void onDeferred(int code, Executor executor, DeferredHandler handler) {
    defer(
        code,
        DEFERRED_CHARGE_BYTES,
        (request, connection) ->
            CompletableFuture.supplyAsync(() -> handler.handle(request, connection), executor)
                .thenCompose(reply -> reply));
  }

  private void defer(int code, int replyCharge, DeferredHandler handler) {
    route(
        code,
        (frame, connection) -> {
          Caller caller = Caller.of(frame);
          int charge = frame.size() + replyCharge;
          var unused =
              handler
                  .handle(frame.toCommand(), connection)
                  .exceptionally(Failures::toReply)
                  .thenAcceptAsync(
                      reply -> {
                        connection.reply(caller, reply);
                        connection.discharge(charge);
                      },
                      connection);
          connection.charge(charge);
        });
  }

  private void route(int code, FrameHandler handler) {
    inPlace(connection -> handler, code);
  }

  @Nullable Function<Connection, FrameHandler> factoryFor(int code) {
    return factories.get(code);
  }

  private static Command answer(Handler handler, Command request, Connection connection) {
    try {
      return handler.handle(request, connection);
    } catch (IOException | RuntimeException failure) {
      return Failures.toReply(failure);
    }
  }
}
