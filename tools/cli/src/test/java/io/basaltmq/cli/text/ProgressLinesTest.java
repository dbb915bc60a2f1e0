package io.basaltmq.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressLinesTest {
  @Test
  void onlyLongWorkIsReportedAndOnlyNowAndThen() {
    var nanos = new AtomicLong();
    var told = new StringWriter();
    var progress =
        new ProgressLines(
            new PrintWriter(told, true),
            new Ticker() {
              @Override
              public long read() {
                return nanos.get();
              }
            });
    for (long second = 1; second <= 5; second++) {
      nanos.set(Duration.ofSeconds(second).toNanos());
      progress.reached("Copying", second << 28, 5L << 28);
    }
    assertThat(told.toString().lines())
        .containsExactly("Copying: 40% of 1.3 GiB", "Copying: 80% of 1.3 GiB");
  }
}
