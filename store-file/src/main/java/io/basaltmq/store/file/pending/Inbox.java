package io.basaltmq.store.file.pending;

import io.basaltmq.common.lifecycle.Signal;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Carries requests from any thread to an owner's, until the owner shuts down. */
public final class Inbox<T> {
  private final Queue<T> requests = new ConcurrentLinkedQueue<>();
  private final Signal owner;
  private final Function<T, CompletableFuture<?>> resultOf;
  private volatile boolean closed;

  /** It needs no bound of its own, since each connection may have only so much unanswered. */
  public Inbox(Signal owner, Function<T, CompletableFuture<?>> resultOf) {
    this.owner = owner;
    this.resultOf = resultOf;
  }

  public void add(T request) {
    requests.add(request);
    if (closed) {
      close();
    }
    owner.raise();
  }

  /** The oldest request that has no result yet. */
  public @Nullable T peek() {
    T first = requests.peek();
    while (first != null && resultOf.apply(first).isDone()) {
      requests.poll();
      first = requests.peek();
    }
    return first;
  }

  /** It counts them one by one. */
  public int size() {
    return requests.size();
  }

  public @Nullable T poll() {
    return requests.poll();
  }

  /** Fails what waits, and all that comes later. */
  public void close() {
    closed = true;
    for (T request; (request = requests.poll()) != null; ) {
      resultOf.apply(request).completeExceptionally(new IOException("the broker is stopping"));
    }
  }
}
