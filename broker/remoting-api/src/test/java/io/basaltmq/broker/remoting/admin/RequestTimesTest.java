package io.basaltmq.broker.remoting.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Caller;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RequestTimesTest {
  private long nanos;
  private final RequestTimes times =
      new RequestTimes(
          new Ticker() {
            @Override
            public long read() {
              return nanos;
            }
          });

  @Test
  void sendsAreCountedByHowLongTheyTook() {
    answer(980, RequestCode.SEND, 0, false);
    answer(18, RequestCode.SEND_COMPACT, 7, false);
    answer(2, RequestCode.SEND_BATCH, 12_345, false);

    assertThat(table())
        .containsEntry("putLatency99", "7.00")
        .containsEntry("putLatency999", "12345.00")
        .containsEntry("putMessageEntireTimeMax", 12_345L);
    assertThat(distribution())
        .startsWith("[<=0ms]:980 [0~10ms]:18 [10~50ms]:0 ")
        .endsWith("[5~10s]:0 [10s~]:2 ");
  }

  @Test
  void onlyTheLastWholeMinuteIsShown() {
    answer(5, RequestCode.SEND, 50, false);
    passMinute();
    answer(1, RequestCode.SEND, 49, false);
    assertThat(distribution()).contains("[10~50ms]:0 [50~100ms]:5 ");

    passMinute();

    assertThat(distribution()).contains("[10~50ms]:1 [50~100ms]:0 ");
  }

  @Test
  void theWaitOfALongPollIsNotAPullsTime() {
    answer(1, RequestCode.PULL, 4, false);
    answer(1, RequestCode.PULL, 15_000, true);

    assertThat(table()).containsEntry("getMessageEntireTimeMax", 4L);
  }

  private void answer(int count, int code, long millis, boolean held) {
    var caller = new Caller(1, false, code, nanos - TimeUnit.MILLISECONDS.toNanos(millis));
    for (int i = 0; i < count; i++) {
      times.replied(caller, 0, held);
    }
  }

  private void passMinute() {
    nanos += TimeUnit.MINUTES.toNanos(1);
    times.sample();
  }

  private String distribution() {
    return String.valueOf(table().get("putMessageDistributeTime"));
  }

  private Map<String, Object> table() {
    Map<String, Object> table = new HashMap<>();
    times.addTo(table);
    return table;
  }
}
