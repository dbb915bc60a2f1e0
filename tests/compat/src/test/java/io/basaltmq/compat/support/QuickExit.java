package io.basaltmq.compat.support;

import com.google.common.base.Throwables;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.rocketmq.common.ServiceThread;
import org.apache.rocketmq.remoting.netty.NettyRemotingClient;

/**
 * A stock client that shuts down often waits three seconds for an idle thread of its own to notice.
 * Most tests start a client, so this cuts that wait short. The idle thread still ends by itself.
 */
public final class QuickExit {
  private static final int POLL_MILLIS = 20;

  private QuickExit() {}

  public static void run(Runnable endsClients) {
    var task = new FutureTask<Void>(endsClients, null);
    var worker = new Thread(task, "quick-exit");
    worker.start();
    while (!endsSoon(task)) {
      if (awaitsIdleThread(worker)) {
        worker.interrupt();
      }
    }
  }

  private static boolean endsSoon(FutureTask<?> task) {
    try {
      task.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException stillRunning) {
      return false;
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(e.getCause());
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      task.cancel(true);
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static boolean awaitsIdleThread(Thread worker) {
    if (worker.getState() != Thread.State.TIMED_WAITING) {
      return false;
    }
    List<String> calls =
        Stream.of(worker.getStackTrace())
            .map(frame -> frame.getClassName() + "." + frame.getMethodName())
            .toList();
    return calls.containsAll(
        List.of(
            NettyRemotingClient.class.getName() + ".shutdown",
            ServiceThread.class.getName() + ".shutdown"));
  }
}
