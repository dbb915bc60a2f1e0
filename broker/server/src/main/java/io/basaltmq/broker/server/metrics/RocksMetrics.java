package io.basaltmq.broker.server.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.basaltmq.store.rocksdb.db.DatabaseUse;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.ObservableLongMeasurement;
import io.opentelemetry.api.metrics.ObservableMeasurement;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The RocksDB databases. */
public final class RocksMetrics {
  private static final Map<String, ToLongFunction<DatabaseUse.Counts>> OF_QUEUES =
      Map.of(
          "bytes_read", DatabaseUse.Counts::readBytes,
          "bytes_written", DatabaseUse.Counts::writtenBytes,
          "read_amplification_bytes", DatabaseUse.Counts::loadedBytes,
          "times_compressed", DatabaseUse.Counts::compressedBlocks,
          "times_read", DatabaseUse.Counts::reads,
          "times_written_self", DatabaseUse.Counts::ownWrites,
          "times_written_other", DatabaseUse.Counts::groupedWrites);

  private final Instruments instruments;
  private final RocksRuntime rocks;
  private final Path indexes;
  private long hits;
  private long misses;

  /** Each index has a directory of its name in {@code indexes}. */
  public RocksMetrics(Instruments instruments, RocksRuntime rocks, Path indexes) {
    this.instruments = instruments;
    this.rocks = rocks;
    this.indexes = indexes;
  }

  public void declare() {
    instruments.read(
        "basalt_rocksdb_memory",
        "bytes",
        "Native memory of all databases' cache and write buffers.",
        instruments.labels(),
        rocks::memoryBytes);
    var memtables =
        instruments.gauge("basalt_rocksdb_memtable", "bytes", "A database's write buffers.");
    var files = instruments.gauge("basalt_rocksdb_file", "bytes", "A database's table files.");
    var debt =
        instruments.gauge(
            "basalt_rocksdb_compaction_debt", "bytes", "What compaction must rewrite to catch up.");
    var stalled =
        instruments.gauge(
            "basalt_rocksdb_stalled", "", "1 while a database slows or stops its writes.");
    var stalls =
        instruments.total(
            "basalt_rocksdb_stall",
            "s",
            "Time that writes have waited for flushes and compactions.");
    instruments.read(
        () -> {
          for (DatabaseUse database : rocks.databases()) {
            Attributes labels = instruments.labels("database", nameOf(database));
            memtables.record(database.memtableBytes(), labels);
            files.record(database.fileBytes(), labels);
            debt.record(database.compactionDebtBytes(), labels);
            stalled.record(database.stalled() ? 1 : 0, labels);
            stalls.record(database.counts().stallMicros() / 1e6, labels);
          }
        },
        memtables,
        files,
        debt,
        stalled,
        stalls);
    declareOfQueues();
  }

  private void declareOfQueues() {
    Map<String, ObservableLongMeasurement> gauges =
        Maps.toMap(
            OF_QUEUES.keySet(),
            name ->
                instruments.gauge(
                    "rocketmq_rocksdb_" + name,
                    "",
                    "Of the queue index's database, since the start."));
    var hitRate =
        instruments.realGauge(
            "rocketmq_rocksdb_rate_cache_hit",
            "",
            "The share of the queue index's blocks found in the cache, since the last export.");
    Attributes labels = instruments.storeLabels().put("type", "consume_queue").build();
    instruments.read(
        () ->
            rocks.databases().stream()
                .filter(database -> nameOf(database).equals("queues"))
                .map(DatabaseUse::counts)
                .forEach(
                    counts -> {
                      OF_QUEUES.forEach(
                          (name, value) ->
                              requireNonNull(gauges.get(name))
                                  .record(value.applyAsLong(counts), labels));
                      hitRate.record(hitRateSinceLast(counts), labels);
                    }),
        hitRate,
        gauges.values().toArray(ObservableMeasurement[]::new));
  }

  private synchronized double hitRateSinceLast(DatabaseUse.Counts counts) {
    long newHits = counts.cacheHits() - hits;
    long newMisses = counts.cacheMisses() - misses;
    hits = counts.cacheHits();
    misses = counts.cacheMisses();
    return (double) newHits / Math.max(1, newHits + newMisses);
  }

  private String nameOf(DatabaseUse database) {
    return database.directory().startsWith(indexes)
        ? indexes.relativize(database.directory()).getName(0).toString()
        : "metadata";
  }
}
