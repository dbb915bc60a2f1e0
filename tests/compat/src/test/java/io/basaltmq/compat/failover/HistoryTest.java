package io.basaltmq.compat.failover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;

/** Shows that the checker can fail. */
class HistoryTest {
  private final History history = new History();

  @Test
  void aLossAndAReusedOffsetAreFound() {
    history.acknowledged("first", new History.Place(0, 0));
    history.saw("one", message("first", 0));
    history.saw("another", message("second", 0));
    assertThat(String.join("\n", history.faults(List.of(message("second", 0)))))
        .contains("first is lost", "another saw second", "taken back", "which holds second");
  }

  @Test
  void aTimerThatFiresTwiceOrEarlyIsFound() {
    history.timerSent("timer", 1);
    assertThat(history.faults(List.of(message("timer", 0), message("timer", 1))))
        .contains("timer was delivered twice", "timer fired early");
  }

  @Test
  void aDeliveryAfterARollbackIsFound() {
    assertThat(history.decide("half", false)).isFalse();
    assertThat(history.decide("half", true)).isFalse();
    MessageExt delivered = message("half", 0);
    MessageAccessor.putProperty(delivered, "PGROUP", "producers");
    assertThat(history.faults(List.of(delivered)))
        .containsExactly("half was delivered without a commit");
  }

  private static MessageExt message(String body, long offset) {
    var message = new MessageExt();
    message.setBody(body.getBytes(UTF_8));
    message.setQueueOffset(offset);
    return message;
  }
}
