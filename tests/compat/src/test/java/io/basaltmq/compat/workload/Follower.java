package io.basaltmq.compat.workload;

import static io.basaltmq.compat.support.Messages.body;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Specs;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;

/**
 * Reads every message of some queues once, and backdates the segments that it has passed. So
 * retention is always at work, and yet takes nothing unread, however slow the machine.
 */
public final class Follower {
  private static final Duration BACKDATED_BY = Duration.ofHours(2);

  /** One appearance of a message, at the earlier of the times it was stored and read. */
  record Sighting(long at, long logOffset) {}

  private final Supplier<Path> storeDirectory;
  private final MessageQueue probes;
  private final LongSupplier neededFrom;
  private final Map<MessageQueue, Long> nextOffsets = new HashMap<>();
  private final Map<String, List<Sighting>> sightings = new HashMap<>();
  private final NavigableMap<Long, Long> logStartByTime = new TreeMap<>(Map.of(0L, 0L));

  Follower(
      Supplier<Path> storeDirectory,
      MessageQueue probes,
      List<MessageQueue> queues,
      LongSupplier neededFrom) {
    this.neededFrom = neededFrom;
    this.storeDirectory = storeDirectory;
    this.probes = probes;
    queues.forEach(queue -> nextOffsets.put(queue, 0L));
  }

  /** A body of some size from which the follower can tell the message's name. */
  static String bodyFor(String name, int bytes) {
    return Messages.padded(name + ".", bytes);
  }

  static String nameOf(MessageExt message) {
    String body = body(message);
    return body.substring(0, body.indexOf('.'));
  }

  /** Reads all that the broker has stored by now. */
  void catchUp(BrokerApi broker) {
    // Once the probe is readable, so is all before it in the log.
    Frame probe = broker.call(Requests.send(probes, "probe")).ok();
    broker.awaitEnd(probes, probe.number("queueOffset") + 1);
    List.copyOf(nextOffsets.keySet()).forEach(queue -> read(broker, queue, probe.logOffset()));
    expireBelow(Math.min(probe.logOffset(), neededFrom.getAsLong()));
  }

  List<Sighting> sightingsOf(String name) {
    return sightings.getOrDefault(name, List.of());
  }

  /** Whether the segment that held the offset was seen to be gone by that time. */
  boolean wasDeleted(long logOffset, long byMillis) {
    return logOffset < logStartByTime.floorEntry(byMillis).getValue();
  }

  /**
   * What lies past the probe may not have reached a slave yet, and so may be lost in a failover.
   */
  private void read(BrokerApi broker, MessageQueue queue, long probeLogOffset) {
    long next = nextOffsets.get(queue);
    long end = broker.maxOffset(queue);
    assertThat(end).as("the end of %s, which was read further", queue).isGreaterThanOrEqualTo(next);
    while (next < end) {
      List<MessageExt> pulled = broker.call(Requests.pull(queue, next)).ok().messages();
      long now = System.currentTimeMillis();
      assertThat(pulled).as("messages at %d of %s", next, queue).isNotEmpty();
      for (MessageExt message : pulled) {
        if (message.getCommitLogOffset() > probeLogOffset) {
          nextOffsets.put(queue, next);
          return;
        }
        assertThat(message.getQueueOffset()).isEqualTo(next++);
        sightings
            .computeIfAbsent(nameOf(message), name -> new ArrayList<>(1))
            .add(
                new Sighting(
                    Math.min(now, message.getStoreTimestamp()), message.getCommitLogOffset()));
      }
      nextOffsets.put(queue, next);
    }
  }

  private void expireBelow(long logOffset) {
    File[] segments =
        Objects.requireNonNull(
            storeDirectory
                .get()
                .resolve("commitlog")
                .toFile()
                .listFiles((directory, name) -> name.matches("\\d{20}")));
    Arrays.sort(segments);
    long now = System.currentTimeMillis();
    logStartByTime.put(now, Long.parseLong(segments[0].getName()));
    for (File segment : segments) {
      if (Long.parseLong(segment.getName()) + Specs.SMALL_SEGMENT_BYTES <= logOffset) {
        assertThat(segment.setLastModified(now - BACKDATED_BY.toMillis()) || !segment.exists())
            .as("%s is backdated or gone", segment)
            .isTrue();
      }
    }
  }
}
