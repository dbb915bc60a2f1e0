package io.basaltmq.common.lifecycle;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Wakes one parked thread. A raise that comes before the wait is not lost. */
public final class Signal {
  private final AtomicBoolean raised = new AtomicBoolean();
  private volatile @Nullable Thread waiter;

  public void raise() {
    if (!raised.getAndSet(true)) {
      LockSupport.unpark(waiter);
    }
  }

  /** Returns when raised, after the given time, or spuriously. */
  void await(long millis) {
    waiter = Thread.currentThread();
    if (!raised.get()) {
      LockSupport.parkNanos(this, TimeUnit.MILLISECONDS.toNanos(millis));
    }
    raised.set(false);
  }
}
