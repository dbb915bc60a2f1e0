package io.basaltmq.store.file.inspect;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.log.Damage;
import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.file.log.LogWalk;
import io.basaltmq.store.file.view.Marker;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Checks every record of a log, and that each queue's offsets follow one another. */
public final class LogCheck implements LogWalk.Visitor {
  /** What was checked. */
  public record Result(LogWalk.Extent extent, long records) {}

  private final LogFiles files;
  private final Consumer<Damage> damage;
  private final LongConsumer reached;
  private final Map<String, Map<Integer, @Nullable Long>> nextOffsets = new HashMap<>();
  private long records;

  private LogCheck(LogFiles files, Consumer<Damage> damage, LongConsumer reached) {
    this.files = files;
    this.damage = damage;
    this.reached = reached;
  }

  /** {@code durable} is an offset that the log is known to have reached, or 0. */
  @CanIgnoreReturnValue
  public static Result run(
      LogFiles files, long durable, Consumer<Damage> damage, ProgressListener onProgress)
      throws IOException {
    List<Long> starts = LogFiles.startsIn(files.directory());
    long start = starts.isEmpty() ? 0 : starts.get(0);
    long total = durable > start ? durable - start : (long) starts.size() * files.segmentBytes();
    var check =
        new LogCheck(
            files, damage, offset -> onProgress.reached("Checking the log", offset - start, total));
    LogWalk.Extent extent = LogWalk.run(files, 0, durable, check);
    return new Result(extent, check.records);
  }

  @Override
  public boolean record(MessageRecord record) {
    if (record.isFiller()) {
      gap();
      return true;
    }
    records++;
    // RocketMQ's log does not say when a topic was created anew, so its numbering proves nothing.
    Long expected =
        queuesOf(record.topic())
            .put(record.queueId(), record.isForeign() ? null : record.queueOffset() + 1);
    if (expected != null && !record.isForeign() && expected != record.queueOffset()) {
      damage(
          files.damageAt(
              record.logOffset(),
              "queue %d of %s should go on at offset %d, and goes on at %d"
                  .formatted(record.queueId(), record.topic(), expected, record.queueOffset())));
    }
    try {
      var unused = record.link();
      follow(Marker.in(record));
    } catch (RuntimeException unreadable) {
      damage(
          files.damageAt(
              record.logOffset(),
              "the record is intact, but cannot be applied: " + unreadable.getMessage()));
    }
    reached.accept(record.logOffset());
    return true;
  }

  /** A carry proves nothing, since a send may have overtaken it and expired. */
  private void follow(@Nullable Marker marker) {
    if (marker != null && marker.resetsTopic()) {
      nextOffsets.remove(marker.subject());

    } else if (marker != null && marker.kind() == Marker.Kind.QUEUES_RESTARTED) {
      queuesOf(marker.subject()).putAll(marker.carriedOffsets());
    }
  }

  private Map<Integer, @Nullable Long> queuesOf(String topic) {
    return nextOffsets.computeIfAbsent(topic, unused -> new HashMap<>());
  }

  @Override
  public void damage(Damage found) {
    damage.accept(found);
  }

  /** Any queue may have lost records here, which is not a second damage. */
  @Override
  public void gap() {
    nextOffsets.clear();
  }
}
