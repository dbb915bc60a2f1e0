package io.basaltmq.broker.metadata;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import org.junit.jupiter.api.Test;

class RateTest {
  private long nanos;
  private final Rate rate =
      new Rate(
          new Ticker() {
            @Override
            public long read() {
              return nanos;
            }
          });

  @Test
  void aSteadyRateIsReportedAndFadesWhenItStops() {
    for (int second = 0; second < 150; second++) {
      rate.add(10);
      nanos += SECONDS.toNanos(1);
    }
    assertThat(rate.perSecond()).isEqualTo(10.0);
    nanos += SECONDS.toNanos(120);
    assertThat(rate.perSecond()).isZero();
  }
}
