package io.basaltmq.compat.support;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageQueue;

/** Makes retention pass over whatever a broker has stored. */
public final class Expiry {
  /** Stock first looks for expired files a minute after it starts. */
  private static final Duration FIRST_CLEANING = Duration.ofSeconds(100);

  public static final String EVERY_HOUR =
      IntStream.range(0, 24).mapToObj("%02d"::formatted).collect(Collectors.joining(";"));

  private Expiry() {}

  /** A hurried broker that deletes each small segment as soon as it is full. */
  public static ServerSpec broker() {
    return Hurried.of(Specs.smallSegments())
        .with("fileReservedTime", 0)
        .with("deleteWhen", EVERY_HOUR)
        .with("cleanResourceInterval", 100);
  }

  /** Fills the active segment, and waits until it is gone with all before it. */
  public static void deleteAllSoFar(Server server, BrokerApi broker) {
    MessageQueue filler = broker.createQueue();
    long end = broker.call(Requests.send(filler, "end")).ok().logOffset();
    String segment = "%020d".formatted(end - end % Specs.SMALL_SEGMENT_BYTES);
    broker.sendAll(filler, numbered("filler", 12, Specs.SMALL_SEGMENT_BYTES / 10));
    eventually(
        FIRST_CLEANING,
        () -> assertThat(server.storeDirectory().resolve("commitlog/" + segment)).doesNotExist());
  }
}
