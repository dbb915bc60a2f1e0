package io.basaltmq.store.rocksdb.metadata;

import com.google.common.primitives.Longs;
import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.store.file.StoreDirectory;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.file.view.View;
import io.basaltmq.store.rocksdb.db.Changes;
import io.basaltmq.store.rocksdb.db.Codec;
import io.basaltmq.store.rocksdb.db.Family;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import io.basaltmq.store.rocksdb.db.RowExport;
import io.basaltmq.store.rocksdb.db.ViewDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Topics and groups as the log's markers left them, and consumer offsets. */
public final class MetadataStore implements View, AutoCloseable {
  private static final Family<String, StoredTopic> TOPICS =
      new Family<>("topics", Codec.TEXT, StoredTopic.CODEC);
  private static final Family<String, byte[]> GROUPS =
      new Family<>("groups", Codec.TEXT, Codec.BYTES);
  private static final Family<StoredOffsets.Owner, StoredOffsets> OFFSETS =
      new Family<>("offsets", StoredOffsets.Owner.CODEC, StoredOffsets.CODEC);

  static final List<Family<?, ?>> FAMILIES = List.of(TOPICS, GROUPS, OFFSETS);

  private final ViewDatabase database;
  private final Map<String, Long> bornAtUncommitted = new HashMap<>();
  private Changes changes;

  private MetadataStore(ViewDatabase database) {
    this.database = database;
    this.changes = database.rows().newChanges();
  }

  /** Open it before the log, which must not exist without it. */
  public static MetadataStore open(RocksRuntime runtime, StoreDirectory store) throws IOException {
    if (store.hasLog() && !ViewDatabase.existsIn(store.metadata())) {
      throw new StartupException(
          "%s is missing or incomplete. It holds the topics and consumer offsets, and cannot be rebuilt. Restore it from a copy."
              .formatted(store.metadata()));
    }
    return new MetadataStore(ViewDatabase.ofSnapshot(runtime, store.metadata(), FAMILIES));
  }

  /** Creates the database from what {@link #export} gave. */
  public static void restore(RocksRuntime runtime, Path directory, InputStream export)
      throws IOException {
    try (ViewDatabase restored = ViewDatabase.ofSnapshot(runtime, directory, FAMILIES)) {
      RowExport.importInto(restored.rows(), export);
    }
  }

  /** Every row as it is now, with the checkpoint. For any thread. */
  public RowExport export() throws IOException {
    return new RowExport(database.rows());
  }

  public void forEachTopic(BiConsumer<String, StoredTopic> visitor) throws IOException {
    database.rows().forEach(TOPICS, visitor);
  }

  /** Visits each group's name, with the payload of its latest marker. */
  public void forEachGroup(BiConsumer<String, byte[]> visitor) throws IOException {
    database.rows().forEach(GROUPS, visitor);
  }

  public void forEachOffsets(BiConsumer<StoredOffsets.Owner, StoredOffsets> visitor)
      throws IOException {
    database.rows().forEach(OFFSETS, visitor);
  }

  /** Deletes, then saves, durably. For any thread. */
  public void saveOffsets(
      Collection<StoredOffsets.Owner> deleted, Map<StoredOffsets.Owner, StoredOffsets> changed)
      throws IOException {
    Changes offsets = database.rows().newChanges();
    deleted.forEach(owner -> offsets.delete(OFFSETS, owner));
    changed.forEach((owner, stored) -> offsets.put(OFFSETS, owner, stored));
    if (offsets.count() > 0) {
      database.rows().write(offsets);
      flush();
    }
  }

  @Override
  public String name() {
    return "the topics and groups";
  }

  @Override
  public long checkpoint() {
    return database.checkpoint();
  }

  @Override
  public void apply(MessageRecord record, @Nullable Marker marker) throws IOException {
    if (marker == null) {
      return;
    }
    switch (marker.kind()) {
      case TOPIC_CREATED -> putTopic(marker, record.logOffset());
      case TOPIC_UPDATED -> putTopic(marker, bornAt(marker.subject()));
      case TOPIC_DELETED -> changes.delete(TOPICS, marker.subject());
      case GROUP_PUT -> changes.put(GROUPS, marker.subject(), marker.payload());
      case GROUP_DELETED -> changes.delete(GROUPS, marker.subject());
      default -> {}
    }
  }

  private void putTopic(Marker marker, long bornAt) {
    bornAtUncommitted.put(marker.subject(), bornAt);
    changes.put(TOPICS, marker.subject(), new StoredTopic(bornAt, marker.payload()));
  }

  /** A built-in topic exists without a marker, and so since the log's very start. */
  private long bornAt(String topic) throws IOException {
    Long uncommitted = bornAtUncommitted.get(topic);
    return uncommitted != null
        ? uncommitted
        : database.rows().get(TOPICS, topic).map(StoredTopic::bornAt).orElse(0L);
  }

  @Override
  public long uncommittedBytes() {
    return changes.bytes();
  }

  @Override
  public void commit(long checkpoint) throws IOException {
    database.commit(changes, checkpoint);
    bornAtUncommitted.clear();
    changes = database.rows().newChanges();
  }

  @Override
  public boolean expireBelow(long floor) {
    return true;
  }

  @Override
  public void flush() throws IOException {
    database.rows().flush();
  }

  /** Keeps the rows, since their markers may have expired. */
  @Override
  public void realign(long logStart, long logEnd) throws IOException {
    commit(Longs.constrainToRange(checkpoint(), logStart, logEnd));
    flush();
  }

  @Override
  public void close() {
    database.close();
  }
}
