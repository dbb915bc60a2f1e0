package io.basaltmq.broker.remoting.pending;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.store.file.write.InDoubtException;
import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class TimerRequestsTest {
  @Test
  void onlyARecallThatWasNotWrittenIsSaidToLeaveItsTimer() {
    assertThat(TimerRequests.describe(new CompletionException(new IOException("no space"))))
        .isEqualTo("recall failed, and the timer stays: no space");
    assertThat(TimerRequests.describe(new CompletionException(new InDoubtException("not synced"))))
        .isEqualTo("the timer is recalled, but not safely: not synced");
  }
}
