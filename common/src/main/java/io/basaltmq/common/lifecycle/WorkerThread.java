package io.basaltmq.common.lifecycle;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.function.Consumer;

/**
 * Runs a {@link Worker} until it is closed or the worker throws. It never carries on past a
 * failure.
 */
public final class WorkerThread implements AutoCloseable {
  private final Thread thread;
  private final Signal signal;
  private volatile boolean running = true;

  private WorkerThread(String name, Worker worker, Signal signal, Consumer<Throwable> onFailure) {
    this.signal = signal;
    this.thread = new Thread(() -> run(worker, onFailure), name);
  }

  public static WorkerThread start(
      String name, Worker worker, Signal signal, Consumer<Throwable> onFailure) {
    var started = new WorkerThread(name, worker, signal, onFailure);
    started.thread.start();
    return started;
  }

  private void run(Worker worker, Consumer<Throwable> onFailure) {
    try {
      while (running) {
        long idleMillis = worker.runOnce();
        if (idleMillis > 0) {
          signal.await(idleMillis);
        }
      }
    } catch (Throwable failure) {
      onFailure.accept(failure);
    }
  }

  /** Waits for the slice in hand. It does not interrupt: that would close a file channel in use. */
  @Override
  public void close() {
    running = false;
    signal.raise();
    Uninterruptibles.joinUninterruptibly(thread);
  }
}
