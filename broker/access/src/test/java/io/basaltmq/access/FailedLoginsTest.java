package io.basaltmq.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.net.InetAddresses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class FailedLoginsTest {
  private final AtomicLong nanos = new AtomicLong(-1234);
  private final Ticker ticker =
      new Ticker() {
        @Override
        public long read() {
          return nanos.get();
        }
      };

  @Test
  void theLogAndTheMemoryAreBounded() {
    List<String> lines = new ArrayList<>();
    var failures = new FailedLogins(ticker, lines::add);
    for (int i = 0; i < 20_000; i++) {
      failures.note(Origin.direct(InetAddresses.fromInteger(i)), "hush", false);
    }
    nanos.addAndGet(Duration.ofSeconds(10).toNanos());
    failures.note(Origin.direct(InetAddresses.forString("10.0.0.1")), "root", true);

    assertThat(failures.sourceCount()).isLessThanOrEqualTo(FailedLogins.SOURCES_MAX);
    assertThat(lines)
        .hasSize(11)
        .noneMatch(line -> line.contains("hush"))
        .endsWith(
            "A login as \"root\" from 10.0.0.1 has failed, after 19990 failures that were not logged");
  }
}
