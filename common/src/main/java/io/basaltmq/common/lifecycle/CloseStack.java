package io.basaltmq.common.lifecycle;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what was pushed, last first, and goes on when one of them throws. */
public final class CloseStack implements AutoCloseable {
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  @CanIgnoreReturnValue
  public synchronized <T extends AutoCloseable> T push(T part) {
    parts.push(part);
    return part;
  }

  /** Moves every part to a new stack, so that a try-with-resources closes them only on failure. */
  @CanIgnoreReturnValue
  public synchronized CloseStack release() {
    var owner = new CloseStack();
    owner.parts.addAll(parts);
    parts.clear();
    return owner;
  }

  @Override
  public synchronized void close() {
    RuntimeException failure = null;
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        if (failure == null) {
          failure =
              e instanceof RuntimeException unchecked
                  ? unchecked
                  : new IllegalStateException(e.getMessage(), e);
        } else {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
