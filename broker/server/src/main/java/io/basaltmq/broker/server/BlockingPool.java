package io.basaltmq.broker.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.basaltmq.broker.core.stats.Backlog;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Threads for requests that block. They exist only while there is work. */
final class BlockingPool implements Executor, Backlog, AutoCloseable {
  private record Queued(Runnable task, long sinceNanos) implements Runnable {
    @Override
    public void run() {
      task.run();
    }
  }

  private final ThreadPoolExecutor threads;

  /** The queue needs no bound of its own: each connection may have only a few requests in it. */
  BlockingPool(String name, int threadsMax) {
    threads =
        new ThreadPoolExecutor(
            threadsMax,
            threadsMax,
            10,
            SECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadFactoryBuilder().setNameFormat(name + "-%d").build());
    threads.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable task) {
    threads.execute(new Queued(task, System.nanoTime()));
  }

  @Override
  public int backlog() {
    return threads.getQueue().size();
  }

  @Override
  public Duration longestWait() {
    return threads.getQueue().peek() instanceof Queued first
        ? Duration.ofNanos(System.nanoTime() - first.sinceNanos)
        : Duration.ZERO;
  }

  /** Drops the queue and waits for the tasks in hand. An interrupt would close their files. */
  @Override
  public void close() {
    threads.shutdown();
    threads.getQueue().clear();
    Uninterruptibles.awaitTerminationUninterruptibly(threads);
  }
}
