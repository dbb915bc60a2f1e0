package io.basaltmq.broker.console;

import com.google.common.base.Throwables;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether the broker serves, and why not. For any thread, and it never blocks. */
public final class Readiness {
  /** The body of {@code /ready}. */
  record State(String status, @Nullable String reason) {
    boolean isReady() {
      return reason == null;
    }
  }

  private volatile Supplier<State> state = () -> new State("starting", "the store is being opened");
  private volatile @Nullable State failure;

  /** Says how far the start has come. */
  public void starting(String progress) {
    state = () -> new State("starting", progress);
  }

  /** From now on the broker is ready, except while there is a reason to refuse sends. */
  public void serving(Supplier<Optional<String>> sendProblem) {
    state =
        () ->
            sendProblem
                .get()
                .map(problem -> new State("refusing", "sends are refused: " + problem))
                .orElseGet(() -> new State("ready", null));
  }

  public void stopping() {
    state = () -> new State("stopping", "the broker is shutting down");
  }

  /** Outlasts every later change. */
  public void failed(Throwable cause) {
    failure = new State("failed", Throwables.getRootCause(cause).toString());
  }

  State now() {
    State failed = failure;
    return failed != null ? failed : state.get();
  }
}
