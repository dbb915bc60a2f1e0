package io.basaltmq.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** What a master of either product says of its slave. */
final class SlaveStatus {
  private static final int HA_STATUS = 907;
  private static final Duration POLL = Duration.ofMillis(100);

  private SlaveStatus() {}

  static void awaitInSync(Admin master, Duration patience) {
    var watch = new Stopwatch();
    while (true) {
      JsonNode status = BrokerQuestions.parse(master.ask(HA_STATUS));
      if (isInSync(status)) {
        return;
      }
      if (watch.elapsed().compareTo(patience) > 0) {
        throw new BenchFailure("No slave has caught up with the master: %s", status);
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  /** Stock's own flag is not enough: it is set before the slave has said a word. */
  static boolean isInSync(JsonNode status) {
    JsonNode slave = status.path("haConnectionInfo").path(0);
    return slave.path("inSync").asBoolean() && slave.path("diff").asLong(-1) == 0;
  }
}
