package io.basaltmq.compat.workload;

import io.basaltmq.compat.support.BrokerApi;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** One client of a workload, with a thread and a connection of its own. */
@FunctionalInterface
public interface Actor {
  /** Returns the step that is repeated for as long as this connection lasts. */
  Runnable connect(BrokerApi broker, Random random);

  /** The same, at so many steps a second. After a stall it makes up for a second at most. */
  default Actor paced(double perSecond) {
    long second = TimeUnit.SECONDS.toNanos(1);
    return (broker, random) -> {
      Runnable step = connect(broker, random);
      var due = new AtomicLong(System.nanoTime());
      return () -> {
        LockSupport.parkNanos(due.get() - System.nanoTime());
        step.run();
        due.set(Math.max(due.get() + (long) (second / perSecond), System.nanoTime() - second));
      };
    };
  }
}
