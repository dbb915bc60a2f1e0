package io.basaltmq.broker.server;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.broker.server.config.StoreKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.config.Setting;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.store.file.StoreLayout;
import io.basaltmq.store.file.StoreUnderRepair;
import io.basaltmq.store.file.engine.EngineKind;
import io.basaltmq.store.file.inspect.ProgressListener;
import io.basaltmq.store.file.inspect.StoreFormat;
import io.basaltmq.store.file.log.LogFiles;
import io.basaltmq.store.file.log.LogRepair;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.QueueIndex;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import io.basaltmq.store.rocksdb.metadata.MetadataCheck;
import io.basaltmq.store.rocksdb.metadata.MetadataRepair;
import io.basaltmq.timer.TimerKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a damaged store one that opens, and works out what it has lost. */
public final class StoreRepair {
  /** Offsets of one queue, from the first up to and with the last. */
  public record LostMessages(String topic, int queueId, long first, long last) {}

  /** A timer or an open transaction, which will never be delivered. */
  public record LostPending(String kind, String id, String topic) {}

  /**
   * The metadata was rebuilt from the log.
   *
   * @param offsetsKept for how many pairs of topic and group an offset was found
   */
  public record NewMetadata(List<String> damage, @Nullable String keptIn, int offsetsKept) {}

  /**
   * What was done.
   *
   * @param rewritten the small files that were written anew
   */
  public record Report(
      List<String> rewritten,
      @Nullable NewMetadata metadata,
      List<LogRepair.Hole> holes,
      List<LostMessages> messages,
      List<LostPending> pending) {}

  private StoreRepair() {}

  /** The broker must be stopped. A sound store is left as a start would leave it. */
  public static Report run(
      StoreLayout store,
      Optional<Config> given,
      ProgressListener onProgress,
      Consumer<String> progress)
      throws IOException {
    List<Path> rewritten;
    List<String> damage = new ArrayList<>();
    List<LogRepair.Hole> holes;
    MetadataRepair newMetadata = null;
    LogFiles files = StoreFormat.read(store, found -> {});
    try (var underRepair = StoreUnderRepair.begin(store);
        RocksRuntime rocks = RocksRuntime.load(store.nativeLibraries(), 64 << 20)) {
      Optional<MetadataCheck.Result> metadata =
          MetadataCheck.run(rocks, store.metadata(), found -> damage.add(found.toString()));
      long durable = metadata.map(MetadataCheck.Result::checkpoint).orElse(0L);
      List<Long> starts = LogFiles.startsIn(store.commitLog());
      long total = (long) starts.size() * files.segmentBytes();
      holes =
          LogRepair.run(
              files,
              durable,
              store.setAside(),
              offset -> onProgress.reached("Checking the log", offset - starts.get(0), total));
      rewritten = underRepair.restate(files.segmentBytes());
      if (metadata.isEmpty()) {
        newMetadata = MetadataRepair.begin(rocks, store);
      }
    }
    try (var opened = new CloseStack()) {
      Config config = given.orElseGet(() -> configFor(store, files));
      Storage storage = Storage.open(config, Clock.systemUTC(), progress, opened);
      RangeSet<Long> lost = TreeRangeSet.create();
      holes.forEach(hole -> lost.add(Range.closedOpen(hole.from(), hole.to())));
      return new Report(
          Lists.transform(rewritten, Path::toString),
          newMetadata == null
              ? null
              : new NewMetadata(
                  damage,
                  Objects.toString(newMetadata.keptIn(), null),
                  newMetadata.finish(storage.metadata())),
          holes,
          messagesIn(lost, storage),
          pendingIn(lost, storage));
    }
  }

  /** The indexes know best what is lost, so they must not be dropped for a change of engine. */
  private static Config configFor(StoreLayout store, LogFiles files) {
    boolean onFiles =
        Files.exists(store.indexes().resolve("queues").resolve(EngineKind.FILE.label()));
    return BrokerKeys.SCHEMA.resolve(
        Stream.of(
                Map.entry(StoreKeys.STORE_ROOT, store.root()),
                Map.entry(StoreKeys.SEGMENT_BYTES, files.segmentBytes()),
                Map.entry(StoreKeys.QUEUE_ENGINE, onFiles ? "default" : "defaultRocksDB"),
                Map.entry(BrokerKeys.ADVERTISED_HOST, "127.0.0.1"))
            .map(
                pair -> new Setting(pair.getKey().name(), pair.getValue().toString(), "the repair"))
            .toList());
  }

  private static List<LostMessages> messagesIn(RangeSet<Long> lost, Storage storage) {
    List<LostMessages> found = new ArrayList<>();
    for (QueueIndex.Position position : storage.queues().positions().toList()) {
      LiveQueue queue = storage.messages().queues().of(position.topic()).queue(position.queueId());
      for (Range<Long> hole : lost.asRanges()) {
        long first = firstFrom(queue, hole.lowerEndpoint());
        long end = firstFrom(queue, hole.upperEndpoint());
        if (first < end) {
          found.add(new LostMessages(position.topic(), position.queueId(), first, end - 1));
        }
      }
    }
    found.sort(Comparator.comparing(LostMessages::topic).thenComparing(LostMessages::queueId));
    return found;
  }

  /** The queue's first offset whose record lies at or past the log offset. */
  private static long firstFrom(LiveQueue queue, long logOffset) {
    long low = queue.minOffset();
    for (long high = queue.maxOffset(); low < high; ) {
      long middle = (low + high) >>> 1;
      if (OffsetLookup.logOffsetOf(queue, middle) < logOffset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static List<LostPending> pendingIn(RangeSet<Long> lost, Storage storage)
      throws IOException {
    List<LostPending> found = new ArrayList<>();
    storage
        .timers()
        .scan(
            TimerKey.firstAt(0),
            TimerKey.firstAt(Long.MAX_VALUE),
            timer ->
                !lost.contains(timer.location())
                    || found.add(new LostPending("timer", timer.key().toString(), timer.topic())));
    storage
        .transactions()
        .scan(
            0L,
            Long.MAX_VALUE,
            open ->
                !lost.contains(open.location())
                    || found.add(
                        new LostPending("transaction", Long.toString(open.id()), open.topic())));
    return found;
  }
}
