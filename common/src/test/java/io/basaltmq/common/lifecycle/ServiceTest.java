package io.basaltmq.common.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ServiceTest {
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final CountDownLatch sliceMayEnd = new CountDownLatch(1);
  private boolean loadFails;

  private final Service service =
      new Service(
          "test",
          new Service.Job() {
            @Override
            public void load() throws IOException {
              if (loadFails) {
                throw new IOException("no");
              }
              calls.add("load");
            }

            @Override
            public long runOnce() {
              calls.add("slice begins");
              Uninterruptibles.awaitUninterruptibly(sliceMayEnd);
              calls.add("slice ends");
              return UNTIL_SIGNALLED;
            }

            @Override
            public void finish() {
              calls.add("finish");
            }
          },
          new Signal());

  @Test
  void eachStepHappensOnceAndShutdownWaitsForTheSliceInHand() throws IOException {
    assertThat(service.state()).isEqualTo(Service.State.INITIAL);
    for (int twice = 0; twice < 2; twice++) {
      service.load();
      service.start(failure -> calls.add("failed"));
    }
    assertThat(service.state()).isEqualTo(Service.State.RUNNING);
    await().until(() -> calls.contains("slice begins"));

    var closed = CompletableFuture.runAsync(service::close);
    await().until(() -> service.state() == Service.State.SHUT_DOWN);
    assertThat(closed).isNotDone();
    sliceMayEnd.countDown();
    closed.join();
    service.close();
    service.start(failure -> calls.add("failed"));
    assertThat(calls).containsExactly("load", "slice begins", "slice ends", "finish");
  }

  @Test
  void aFailedLoadNeverStarts() {
    loadFails = true;
    assertThatThrownBy(service::load).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> service.start(failure -> {})).hasMessageContaining("has not loaded");
    assertThat(service.state()).isEqualTo(Service.State.INITIAL);
    assertThat(calls).isEmpty();
  }
}
