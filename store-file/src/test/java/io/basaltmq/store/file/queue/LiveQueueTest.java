package io.basaltmq.store.file.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LiveQueueTest {
  private static final int WAITERS = 5_000;

  private final QueueIndex neverAsked =
      (QueueIndex)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {QueueIndex.class},
              (index, method, arguments) -> {
                throw new AssertionError(method);
              });
  private final LiveQueue queue = new TopicQueues("T", neverAsked).queue(0);
  private long comparisons;

  @Test
  void cancellingOneOfManyWaitersSearchesNoOthers() {
    List<Runnable> waiters = new ArrayList<>();
    for (int i = 0; i < WAITERS; i++) {
      waiters.add(new Waiter());
      assertThat(queue.await(0, waiters.get(i))).isTrue();
    }
    for (int i = WAITERS - 1; i >= 100; i--) {
      queue.cancel(waiters.get(i));
    }
    assertThat(comparisons).isLessThan(2 * WAITERS);

    List<Runnable> woken = new ArrayList<>();
    queue.takeWaiters(woken);
    assertThat(woken).isEqualTo(waiters.subList(0, 100));
  }

  private final class Waiter implements Runnable {
    @Override
    public void run() {}

    @Override
    public boolean equals(Object other) {
      comparisons++;
      return this == other;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(this);
    }
  }
}
