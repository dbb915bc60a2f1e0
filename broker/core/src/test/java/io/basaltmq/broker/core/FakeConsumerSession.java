package io.basaltmq.broker.core;

import io.basaltmq.broker.core.client.ConsumerSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A consumer whose thread is the test's: its tasks run when the test says so. */
public final class FakeConsumerSession extends FakeSession implements ConsumerSession {
  public boolean hasRoom = true;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final List<Runnable> timeouts = new ArrayList<>();
  private final List<Runnable> awaitingRoom = new ArrayList<>();

  public void runTasks() {
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
  }

  public void timeOut() {
    release(timeouts);
  }

  public void makeRoom() {
    hasRoom = true;
    release(awaitingRoom);
  }

  private void release(List<Runnable> waiting) {
    tasks.addAll(waiting);
    waiting.clear();
    runTasks();
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  @Override
  public Future<?> schedule(Runnable task, long delayMillis) {
    var timeout = new FutureTask<>(task, true);
    timeouts.add(timeout);
    return timeout;
  }

  @Override
  public boolean isWritable() {
    return true;
  }

  @Override
  public void whenWritable(Runnable task) {
    task.run();
  }

  @Override
  public boolean hasRoomFor(int replyBytes) {
    return hasRoom;
  }

  @Override
  public void whenRoomFor(int replyBytes, Runnable task) {
    awaitingRoom.add(task);
  }
}
