package io.basaltmq.broker.core.pending;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.store.file.write.InDoubtException;
import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class RecallsTest {
  @Test
  void onlyARecallThatWasNotWrittenIsSaidToLeaveItsTimer() {
    assertThat(Recalls.describe(new CompletionException(new IOException("no space"))))
        .isEqualTo("recall failed, and the timer stays: no space");
    assertThat(Recalls.describe(new CompletionException(new InDoubtException("not synced"))))
        .isEqualTo("the timer is recalled, but not safely: not synced");
  }
}
