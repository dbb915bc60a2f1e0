package io.basaltmq.migration;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAlias;
import io.basaltmq.common.json.Json;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.store.rocksdb.db.Codec;
import io.basaltmq.store.rocksdb.db.Database;
import io.basaltmq.store.rocksdb.db.Family;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import io.basaltmq.timer.TimerImport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Finds the messages that RocketMQ had handed out by pop and that nobody has acknowledged. Its
 * consumer offsets are past them, so their groups must go back.
 */
final class PoppedMessages {
  /** One group in one queue. */
  record Place(String topic, String group, int queueId) {}

  /**
   * The body of a checkpoint, which lists what one pop took, or of an acknowledgement of one or
   * several of those.
   */
  private record Note(
      @JsonAlias("t") String topic,
      @JsonAlias("c") String group,
      @JsonAlias("q") int queueId,
      @JsonAlias("so") long startOffset,
      @JsonAlias("pt") long popTime,
      @JsonAlias("it") @Nullable Long invisibleTime,
      @JsonAlias("n") @Nullable Integer count,
      @JsonAlias("d") List<Integer> distances,
      @JsonAlias("ao") @Nullable Long ackOffset,
      @JsonAlias("aol") List<Long> ackOffsetList) {}

  /** A row of its RocksDB form. */
  private record Row(String topicId, String groupId, int queueId, long offset) {}

  private record Pop(Place place, long startOffset, long popTime) {}

  /** {@code revivableAt} is when RocketMQ's reviver could first have seen that they are due. */
  private record Unacknowledged(Set<Long> offsets, long revivableAt) {}

  private static final String REVIVE_PREFIX = "rmq_sys_REVIVE_LOG_";

  /** So long after it could have, RocketMQ is taken to have put a message into a retry topic. */
  private static final long REVIVED_WITHIN_MILLIS = Duration.ofMinutes(5).toMillis();

  private final Map<Pop, Unacknowledged> pops = new HashMap<>();
  private long prunedAt;

  static boolean isReviveTopic(String topic) {
    return topic.startsWith(REVIVE_PREFIX);
  }

  /** A note is a timer, unless it is due at once. The reviver sees it once it is delivered. */
  void meetForeign(MessageRecord record) {
    if (record.storedAtMillis() - prunedAt > REVIVED_WITHIN_MILLIS / 10) {
      prunedAt = record.storedAtMillis();
      pops.values().removeIf(open -> open.revivableAt < prunedAt - REVIVED_WITHIN_MILLIS);
    }
    boolean waits = record.topic().equals(TimerImport.TOPIC);
    try {
      if (isReviveTopic(waits ? record.property(Property.REAL_TOPIC) : record.topic())) {
        meet(
            Json.read(record.body(), Note.class),
            waits || !record.properties().find(Property.DUE_AT),
            waits ? Long.MAX_VALUE : record.storedAtMillis());
      }
    } catch (Refusal e) {
      LoggerFactory.getLogger(PoppedMessages.class)
          .warn(
              "The record at log offset {} is no note of a pop: {}",
              record.logOffset(),
              e.getMessage());
    }
  }

  private void meet(Note note, boolean isFirstRecord, long revivableAt) {
    var pop =
        new Pop(new Place(note.topic, note.group, note.queueId), note.startOffset, note.popTime);
    Unacknowledged open = pops.get(pop);
    if (note.invisibleTime != null && open != null) {
      pops.put(pop, new Unacknowledged(open.offsets, revivableAt));
    } else if (note.invisibleTime != null && isFirstRecord) {
      IntStream distances =
          note.distances.isEmpty()
              ? IntStream.range(0, requireNonNullElse(note.count, 0))
              : note.distances.stream().mapToInt(Integer::intValue);
      pops.put(
          pop,
          new Unacknowledged(
              distances
                  .mapToObj(distance -> note.startOffset + distance)
                  .collect(Collectors.toSet()),
              revivableAt));
    } else if (open != null) {
      (note.ackOffsetList.isEmpty()
              ? Stream.ofNullable(note.ackOffset)
              : note.ackOffsetList.stream())
          .forEach(open.offsets::remove);
      if (open.offsets.isEmpty()) {
        pops.remove(pop);
      }
    }
  }

  void meetImportEnd() {
    pops.clear();
  }

  /**
   * The lowest offset that is in flight in each place, by the log and by the RocksDB in {@code
   * kvStore}.
   */
  Map<Place, Long> lowest(Path root, RocksRuntime rocks) throws IOException {
    Map<Place, Long> lowest = new HashMap<>();
    pops.forEach(
        (pop, open) -> open.offsets.forEach(offset -> lowest.merge(pop.place, offset, Math::min)));
    if (Database.existsIn(root.resolve("kvStore"))) {
      try (Database database = Database.openToRead(rocks, root.resolve("kvStore"))) {
        database.forEach(
            new Family<>("popState", Codec.BYTES, Codec.BYTES),
            (key, value) -> {
              Row row = Json.read(value, Row.class);
              lowest.merge(new Place(row.topicId, row.groupId, row.queueId), row.offset, Math::min);
            });
      } catch (Refusal e) {
        throw StockTables.unreadableRow(root.resolve("kvStore"), e.getMessage(), e);
      }
    }
    return lowest;
  }
}
