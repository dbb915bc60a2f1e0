package io.basaltmq.broker;

import com.google.common.base.Ticker;
import io.basaltmq.broker.config.BrokerKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.message.Host;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.StoreDirectory;
import io.basaltmq.store.file.StoreSettings;
import io.basaltmq.store.file.lookup.KeyIndex;
import io.basaltmq.store.file.lookup.KeyLookup;
import io.basaltmq.store.file.retention.DiskUse;
import io.basaltmq.store.file.view.View;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import io.basaltmq.store.rocksdb.key.RocksKeyIndex;
import io.basaltmq.store.rocksdb.metadata.MetadataStore;
import io.basaltmq.store.rocksdb.queue.RocksQueueIndex;
import io.basaltmq.timer.TimerMessageRocksDBStore;
import io.basaltmq.timer.TimerView;
import io.basaltmq.transaction.TransactionView;
import io.basaltmq.transaction.TransactionalMessageRocksDBService;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The store's files and databases, opened in order, and running. */
record Storage(
    MessageStore messages,
    MetadataStore metadata,
    Optional<KeyLookup> keys,
    TimerView timers,
    TransactionView transactions) {
  private static final int TAIL_ENTRIES_MAX = 1 << 20;

  /** Recovers the store. What must be closed goes on the stack. */
  static Storage open(
      Config config, Host storeHost, Clock clock, Consumer<String> progress, CloseStack opened)
      throws IOException {
    StoreDirectory directory =
        opened.push(
            StoreDirectory.open(
                config.get(BrokerKeys.STORE_ROOT), config.get(BrokerKeys.COMMIT_LOG)));
    long memoryBytes = (long) config.get(BrokerKeys.INDEX_MEMORY_MIB) << 20;
    RocksRuntime rocks = opened.push(RocksRuntime.load(directory.nativeLibraries(), memoryBytes));
    MetadataStore metadata = opened.push(MetadataStore.open(rocks, directory));
    RocksQueueIndex queues =
        opened.push(RocksQueueIndex.open(rocks, directory.indexes().resolve("queues")));
    Optional<KeyIndex> keys =
        config.get(BrokerKeys.KEY_INDEX)
            ? Optional.of(
                opened.push(RocksKeyIndex.open(rocks, directory.indexes().resolve("keys"))))
            : Optional.empty();
    var timers =
        new TimerView(
            opened.push(
                TimerMessageRocksDBStore.open(rocks, directory.indexes().resolve("timers"))));
    var transactions =
        new TransactionView(
            opened.push(
                TransactionalMessageRocksDBService.open(
                    rocks, directory.indexes().resolve("transactions"))));
    List<View> views =
        Stream.<View>concat(keys.stream(), Stream.of(timers, transactions, metadata)).toList();
    var settings =
        new StoreSettings(
            config.get(BrokerKeys.SEGMENT_BYTES),
            TAIL_ENTRIES_MAX,
            storeHost,
            () -> Settings.flush(config),
            () -> Settings.retention(config),
            () -> DiskUse.of(directory.commitLog()),
            clock,
            Ticker.systemTicker());
    MessageStore messages =
        opened.push(MessageStore.open(directory, settings, queues, views, progress));
    return new Storage(
        messages,
        metadata,
        keys.map(index -> new KeyLookup(messages.log(), index)),
        timers,
        transactions);
  }
}
