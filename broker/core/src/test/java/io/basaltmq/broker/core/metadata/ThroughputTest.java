package io.basaltmq.broker.core.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ThroughputTest {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
  private static final long START = -7 * SECOND;
  private final Throughput flow = new Throughput();

  @Test
  void nothingHasPassedAtFirst() {
    assertThat(flow.over(Throughput.Span.DAY, START)).isEmpty();
    assertThat(flow.messagesPerSecond(START)).isZero();
  }

  @Test
  void aSteadyStreamGivesItsRateInEverySpan() {
    for (int second = 0; second < 3 * 86_400; second++) {
      flow.add(START + second * SECOND, 5, 100);
    }
    for (Throughput.Span span : Throughput.Span.values()) {
      Throughput.Sum sum = flow.over(span, START + 3 * 86_400 * SECOND).orElseThrow();
      assertThat(sum.messagesPerSecond()).isEqualTo(5.0);
      assertThat(sum.bytes()).isEqualTo(100 * sum.calls());
    }
  }

  @Test
  void aBurstCountsWholeUntilItLeavesEachSpan() {
    flow.add(START, 30, 3000);
    assertThat(messagesAfter(59)).containsExactly(30L, 30L, 30L);
    assertThat(messagesAfter(60)).containsExactly(0L, 30L, 30L);
    assertThat(messagesAfter(3600)).containsExactly(0L, 0L, 30L);
    assertThat(messagesAfter(86_400)).containsExactly(0L, 0L, 0L);
  }

  private List<Long> messagesAfter(int seconds) {
    return Stream.of(Throughput.Span.values())
        .map(span -> flow.over(span, START + seconds * SECOND).orElseThrow().messages())
        .toList();
  }
}
