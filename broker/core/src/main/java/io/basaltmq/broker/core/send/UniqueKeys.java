package io.basaltmq.broker.core.send;

import io.basaltmq.common.message.ByteSink;
import java.time.Clock;
import java.time.LocalDate;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Makes the unique key of a message that came without one, for one thread. It has the clients' own
 * layout, from which their tools read the time: 10 bytes of origin, int32 milliseconds since the
 * month began, int16 counter.
 */
final class UniqueKeys {
  private final long origin = ThreadLocalRandom.current().nextLong();
  private final int moreOrigin = ThreadLocalRandom.current().nextInt();
  private final Clock clock;
  private long monthStart;
  private long monthEnd;
  private int counter;

  UniqueKeys(Clock clock) {
    this.clock = clock;
  }

  void writeNext(ByteSink out) {
    long now = clock.millis();
    if (now < monthStart || now >= monthEnd) {
      var first = LocalDate.now(clock).withDayOfMonth(1).atStartOfDay(clock.getZone());
      monthStart = first.toInstant().toEpochMilli();
      monthEnd = first.plusMonths(1).toInstant().toEpochMilli();
    }
    out.putHex(origin, 16);
    out.putHex(moreOrigin, 4);
    out.putHex(now - monthStart, 8);
    out.putHex(counter++, 4);
  }
}
