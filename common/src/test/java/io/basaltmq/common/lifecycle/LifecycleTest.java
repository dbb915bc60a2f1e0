package io.basaltmq.common.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class LifecycleTest {
  @Test
  void partsCloseInReverseAndPastAFailure() {
    var closed = new ArrayList<String>();
    var stack = new CloseStack();
    stack.push(() -> closed.add("first"));
    stack.push(
        () -> {
          throw new IOException("stuck");
        });
    stack.push(() -> closed.add("last"));

    CloseStack owner = stack.release();
    stack.close();
    assertThat(closed).isEmpty();
    assertThatThrownBy(owner::close).hasMessage("stuck");
    assertThat(closed).containsExactly("last", "first");
  }

  @Test
  void noRaiseIsLostAndAFailureStopsTheWorker() throws InterruptedException {
    var signal = new Signal();
    var work = new LinkedBlockingQueue<Integer>();
    var done = new LinkedBlockingQueue<Object>();
    Worker worker =
        () -> {
          for (Integer next = work.poll(); next != null; next = work.poll()) {
            done.add(10 / next);
          }
          return Worker.UNTIL_SIGNALLED;
        };
    try (var unused = WorkerThread.start("test", worker, signal, done::add)) {
      for (int round = 0; round < 5_000; round++) {
        work.add(5);
        signal.raise();
        assertThat(done.take()).isEqualTo(2);
      }
      work.add(0);
      signal.raise();
      assertThat(done.take()).isInstanceOf(ArithmeticException.class);
    }
  }
}
