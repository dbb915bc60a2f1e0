package io.basaltmq.broker.core.stats;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private long seconds;
  private long sum;
  private final History history =
      new History(
          () -> sum,
          new Ticker() {
            @Override
            public long read() {
              return TimeUnit.SECONDS.toNanos(seconds);
            }
          },
          ((InstantSource) () -> Instant.parse("2030-01-01T23:00:00Z").plusSeconds(seconds))
              .withZone(ZoneOffset.UTC));

  @Test
  void eachSpanHasItsOwnRate() {
    pass(590, 1);
    pass(10, 61);
    assertThat(history.perSecond(Duration.ofSeconds(10))).isEqualTo(61);
    assertThat(history.perSecond(Duration.ofMinutes(1))).isEqualTo(11);
    assertThat(history.perSecond(Duration.ofMinutes(10))).isEqualTo(2);
  }

  @Test
  void theLastTwoMidnightsAreKept() {
    pass(3600 + 86_400 + 5, 1);
    assertThat(history.atMidnightBefore()).isEqualTo(3600);
    assertThat(history.atMidnight()).isEqualTo(3600 + 86_400);
  }

  private void pass(int count, int perSecond) {
    for (int i = 0; i < count; i++) {
      seconds++;
      sum += perSecond;
      history.sample();
    }
  }
}
