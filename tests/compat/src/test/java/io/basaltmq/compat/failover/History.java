package io.basaltmq.compat.failover;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.basaltmq.compat.support.Messages;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.rocketmq.common.message.MessageExt;

/** What clients were told and shown, to be held against the log that remains. For any thread. */
final class History {
  record Place(int queueId, long offset) {
    static Place of(MessageExt message) {
      return new Place(message.getQueueId(), message.getQueueOffset());
    }
  }

  private final Map<String, Place> acknowledged = new ConcurrentHashMap<>();
  private final Map<String, Long> dueAt = new ConcurrentHashMap<>();
  private final Set<String> owed = ConcurrentHashMap.newKeySet();
  private final Map<String, Boolean> commits = new ConcurrentHashMap<>();
  private final Map<Place, String> seen = new ConcurrentHashMap<>();
  private final Queue<String> conflicts = new ConcurrentLinkedQueue<>();

  void acknowledged(String body, Place place) {
    acknowledged.put(body, place);
    owed.add(body);
  }

  void timerSent(String body, long dueAtMillis) {
    dueAt.put(body, dueAtMillis);
  }

  void timerAcknowledged(String body) {
    owed.add(body);
  }

  /**
   * Gives the transaction's verdict, which is the first that was wished. Only an acknowledged one
   * may commit.
   */
  boolean decide(String body, boolean commit) {
    boolean verdict = commits.computeIfAbsent(body, first -> commit);
    if (verdict) {
      owed.add(body);
    }
    return verdict;
  }

  void saw(String reader, MessageExt message) {
    String body = Messages.body(message);
    String earlier = seen.putIfAbsent(Place.of(message), body);
    if (earlier != null && !earlier.equals(body)) {
      conflicts.add(
          "%s saw %s at %s, where %s was seen".formatted(reader, body, Place.of(message), earlier));
    }
  }

  /** Whether someone has seen all that must be delivered. */
  boolean isAllDelivered() {
    return new HashSet<>(seen.values()).containsAll(owed);
  }

  /** What is wrong, given all of the topic's messages. */
  List<String> faults(List<MessageExt> log) {
    List<String> faults = new ArrayList<>(conflicts);
    Map<Place, String> kept = new HashMap<>();
    Set<String> bodies = new HashSet<>();
    for (MessageExt message : log) {
      String body = Messages.body(message);
      kept.put(Place.of(message), body);
      if (!bodies.add(body)) {
        faults.add(body + " was delivered twice");
      }
      if (message.getStoreTimestamp() < dueAt.getOrDefault(body, 0L)) {
        faults.add(body + " fired early");
      }
      if (message.getProperty("PGROUP") != null && !commits.getOrDefault(body, false)) {
        faults.add(body + " was delivered without a commit");
      }
    }
    Sets.difference(owed, bodies).forEach(body -> faults.add(body + " is lost"));
    acknowledged.forEach(
        (body, place) -> {
          if (!body.equals(kept.get(place))) {
            faults.add(
                "%s was acknowledged at %s, which holds %s"
                    .formatted(body, place, kept.get(place)));
          }
        });
    seen.forEach(
        (place, body) -> {
          if (!body.equals(kept.get(place))) {
            faults.add("%s was seen at %s, and taken back".formatted(body, place));
          }
        });
    return faults;
  }

  /** A history without one of these would pass whatever the brokers did. */
  void assertHasEveryKind() {
    assertThat(acknowledged).isNotEmpty();
    assertThat(Sets.intersection(dueAt.keySet(), owed)).isNotEmpty();
    assertThat(commits.values()).contains(true, false);
  }

  @Override
  public String toString() {
    return "acknowledged %,d plain, %,d timers and %,d commits; %,d rolled back"
        .formatted(
            acknowledged.size(),
            Sets.intersection(dueAt.keySet(), owed).size(),
            Collections.frequency(commits.values(), true),
            Collections.frequency(commits.values(), false));
  }
}
