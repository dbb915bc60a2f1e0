package io.basaltmq.common.lifecycle;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lifecycle of a worker that must load its state before it runs. It is loaded, started and shut
 * down, each at most once: a repeat does nothing, and one that has not loaded never starts.
 */
public final class Service implements AutoCloseable {
  public enum State {
    INITIAL,
    RUNNING,
    SHUT_DOWN
  }

  /** A worker with a beginning and an end. */
  public interface Job extends Worker {
    void load() throws IOException;

    /** Completes or refuses the work in hand. No slice runs during or after it. */
    void finish();
  }

  private final String name;
  private final Job job;
  private final Signal signal;
  private volatile State state = State.INITIAL;
  private boolean loaded;
  private @Nullable WorkerThread thread;

  public Service(String name, Job job, Signal signal) {
    this.name = name;
    this.job = job;
    this.signal = signal;
  }

  public State state() {
    return state;
  }

  public synchronized void load() throws IOException {
    if (!loaded && state == State.INITIAL) {
      job.load();
      loaded = true;
    }
  }

  public synchronized void start(Consumer<Throwable> onFailure) {
    if (state == State.INITIAL) {
      checkState(loaded, "%s has not loaded, and cannot start", name);
      thread = WorkerThread.start(name, job, signal, onFailure);
      state = State.RUNNING;
    }
  }

  /** Waits for the work in hand. */
  @Override
  public synchronized void close() {
    if (state != State.SHUT_DOWN) {
      state = State.SHUT_DOWN;
      if (thread != null) {
        thread.close();
      }
      job.finish();
    }
  }
}
