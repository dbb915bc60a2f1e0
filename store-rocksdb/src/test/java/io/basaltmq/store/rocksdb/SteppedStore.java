package io.basaltmq.store.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.basaltmq.common.lifecycle.CloseStack;
import io.basaltmq.common.lifecycle.Worker;
import io.basaltmq.common.message.ByteSink;
import io.basaltmq.common.message.Envelope;
import io.basaltmq.common.message.Host;
import io.basaltmq.common.message.MessageRecord;
import io.basaltmq.common.message.Property;
import io.basaltmq.common.message.RecordEncoder;
import io.basaltmq.store.file.MessageStore;
import io.basaltmq.store.file.StoreDirectory;
import io.basaltmq.store.file.StoreSettings;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.lookup.KeyLookup;
import io.basaltmq.store.file.lookup.KeyQuery;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.LiveQueue;
import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.file.retention.DiskUse;
import io.basaltmq.store.file.retention.RetentionPolicy;
import io.basaltmq.store.file.view.Marker;
import io.basaltmq.store.file.write.AppendBatch;
import io.basaltmq.store.file.write.AppendStatus;
import io.basaltmq.store.file.write.FlushPolicy;
import io.basaltmq.store.rocksdb.db.RocksRuntime;
import io.basaltmq.store.rocksdb.key.RocksKeyIndex;
import io.basaltmq.store.rocksdb.metadata.MetadataStore;
import io.basaltmq.store.rocksdb.queue.RocksQueueIndex;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A real store on real files, whose workers run only when a test steps them, by a fake clock. */
final class SteppedStore implements AutoCloseable {
  static final int SEGMENT_BYTES = 8 << 10;
  static final Host HOST = new Host(new InetSocketAddress(InetAddress.getLoopbackAddress(), 1));
  static final Duration SYNC_TIMEOUT = Duration.ofSeconds(5);

  final List<String> progress = new ArrayList<>();
  FlushPolicy flush = flushPolicy(false);
  RetentionPolicy retention = keeping(Duration.ofDays(365_000));
  DiskUse disk = new DiskUse(0, 1 << 30);
  int tailEntriesMax = 1 << 20;
  int segmentBytes = SEGMENT_BYTES;
  Path root;
  MessageStore messages;
  MetadataStore metadata;
  KeyLookup keys;
  OffsetLookup offsets;

  private final Path parent;
  private CloseStack parts = new CloseStack();
  private Instant now = Instant.now().plus(Duration.ofHours(1));
  private int copies;

  SteppedStore(Path parent) {
    this.parent = parent;
    this.root = parent.resolve("store");
  }

  static FlushPolicy flushPolicy(boolean sync) {
    return new FlushPolicy(sync, Duration.ofMillis(500), SYNC_TIMEOUT, Duration.ofMillis(50));
  }

  static RetentionPolicy keeping(Duration age) {
    Set<Integer> anyHour = IntStream.range(0, 24).boxed().collect(Collectors.toSet());
    return new RetentionPolicy(age, anyHour, Duration.ofSeconds(1), 75, 85, 90, true);
  }

  @CanIgnoreReturnValue
  SteppedStore open() throws IOException {
    progress.clear();
    try (var opened = new CloseStack()) {
      var directory = opened.push(StoreDirectory.open(root, root.resolve("commitlog")));
      var rocks = opened.push(RocksRuntime.load(directory.nativeLibraries(), 32 << 20));
      metadata = opened.push(MetadataStore.open(rocks, directory));
      var queues = opened.push(RocksQueueIndex.open(rocks, directory.indexes().resolve("queues")));
      var keyIndex = opened.push(RocksKeyIndex.open(rocks, directory.indexes().resolve("keys")));
      messages =
          opened.push(
              MessageStore.open(
                  directory, settings(), queues, List.of(keyIndex, metadata), progress::add));
      keys = new KeyLookup(messages.log(), keyIndex);
      offsets = new OffsetLookup(messages.log(), messages.queues());
      parts = opened.release();
    }
    return this;
  }

  private StoreSettings settings() {
    InstantSource time = () -> now;
    var ticker =
        new Ticker() {
          @Override
          public long read() {
            return MILLISECONDS.toNanos(now.toEpochMilli());
          }
        };
    return new StoreSettings(
        segmentBytes,
        tailEntriesMax,
        HOST,
        () -> flush,
        () -> retention,
        () -> disk,
        time.withZone(ZoneOffset.UTC),
        ticker);
  }

  long nowMillis() {
    return now.toEpochMilli();
  }

  void pass(Duration time) {
    now = now.plus(time);
  }

  void stepWriter() throws IOException {
    step(0);
  }

  void stepFlusher() throws IOException {
    step(1);
  }

  /** Runs one of {@link MessageStore#workers} until it has nothing to do. */
  void step(int worker) throws IOException {
    for (int slices = 0; messages.workers().get(worker).runOnce() == Worker.AGAIN; slices++) {
      assertThat(slices).isLessThan(10_000);
    }
  }

  /** Lets enough time and turns pass for all that is under way, a round of retention included. */
  void settle() throws IOException {
    for (int turn = 0; turn < 6; turn++) {
      pass(Duration.ofSeconds(1));
      for (int worker = 0; worker < messages.workers().size(); worker++) {
        step(worker);
      }
    }
  }

  LiveQueue queue(String topic, int id) {
    return messages.queues().of(topic).queue(id);
  }

  /** Submits the bodies as one piece, each with itself as its key. */
  Submitted submit(LiveQueue queue, byte[]... bodies) {
    var done = new AtomicBoolean();
    var batch = new AppendBatch(() -> done.set(true));
    var envelope = new Envelope(queue.topic().name().getBytes(UTF_8), HOST);
    envelope.queueId = queue.id();
    for (byte[] body : bodies) {
      var properties = new ByteSink(32);
      Property.KEYS.beginValue(properties);
      properties.put(("shared " + keyOf(body)).getBytes(UTF_8));
      Property.endValue(properties);
      new RecordEncoder(HOST)
          .encode(envelope, ByteBuffer.wrap(body), 0, body.length, properties, batch.records());
      batch.endRecord(0);
    }
    batch.endPiece(queue);
    messages.ring().submit(batch);
    return new Submitted(batch, done);
  }

  static String keyOf(byte[] body) {
    return "k" + Arrays.hashCode(body);
  }

  @CanIgnoreReturnValue
  AppendBatch.Piece send(String topic, int queueId, String body) throws IOException {
    Submitted submitted = submit(queue(topic, queueId), body.getBytes(UTF_8));
    stepWriter();
    assertThat(submitted.piece().status()).isEqualTo(AppendStatus.STORED);
    return submitted.piece();
  }

  @CanIgnoreReturnValue
  long mark(Marker.Kind kind, String subject, String payload) throws IOException {
    var appended =
        messages.markers().append(new Marker(kind, subject, payload.getBytes(UTF_8)), false);
    stepWriter();
    assertThat(appended).isCompleted();
    return appended.join();
  }

  /** Every body that the queue holds, each checked to be at the offset that its record states. */
  List<String> bodies(String topic, int queueId) {
    LiveQueue queue = queue(topic, queueId);
    List<String> bodies = new ArrayList<>();
    var entries = new QueueEntries(8);
    try (LogReader reader = messages.log().reader()) {
      for (long offset = queue.minOffset(); offset < queue.maxOffset(); ) {
        queue.read(offset, 37, entries);
        assertThat(entries.count()).as("entries at offset %d", offset).isPositive();
        for (int i = 0; i < entries.count(); i++, offset++) {
          MessageRecord record = reader.read(entries.logOffset(i));
          assertThat(record.queueOffset()).isEqualTo(offset);
          assertThat(record.size()).isEqualTo(entries.size(i));
          bodies.add(new String(record.body(), UTF_8));
        }
      }
    }
    return bodies;
  }

  List<String> find(KeyQuery query) throws IOException {
    var records = ByteBuffer.wrap(keys.find(query));
    var record = new MessageRecord();
    List<String> bodies = new ArrayList<>();
    for (int at = 0; at < records.limit(); at += record.size()) {
      bodies.add(new String(record.at(records, at).body(), UTF_8));
    }
    return bodies;
  }

  /** Closes the store, and leaves {@link #root} at its files as a kill would have left them. */
  void kill() throws IOException {
    Path copy = parent.resolve("copy-" + copies++);
    while (!tryCopy(copy)) {
      delete(copy);
    }
    close();
    delete(root);
    root = copy;
  }

  /** False if a compaction changed the files meanwhile. */
  private boolean tryCopy(Path copy) throws IOException {
    try {
      Map<Path, Long> before = sizes();
      for (Path path : before.keySet()) {
        Files.copy(path, copy.resolve(root.relativize(path)));
      }
      return before.equals(sizes());
    } catch (NoSuchFileException | UncheckedIOException changed) {
      return false;
    }
  }

  private Map<Path, Long> sizes() throws IOException {
    Map<Path, Long> sizes = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(root)) {
      tree.filter(path -> !path.startsWith(root.resolve("basalt-native")))
          .forEach(path -> sizes.put(path, path.toFile().length()));
    }
    return sizes;
  }

  Path segmentAt(long logOffset) {
    return root.resolve("commitlog")
        .resolve("%020d".formatted(logOffset - logOffset % segmentBytes));
  }

  void overwrite(long logOffset, byte[] bytes) throws IOException {
    try (var file = new RandomAccessFile(segmentAt(logOffset).toFile(), "rw")) {
      file.seek(logOffset % segmentBytes);
      file.write(bytes);
    }
  }

  void deleteIndexes() throws IOException {
    delete(root.resolve("basalt-index"));
  }

  static void delete(Path tree) throws IOException {
    MoreFiles.deleteRecursively(tree, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  @Override
  public void close() {
    parts.close();
  }

  record Submitted(AppendBatch batch, AtomicBoolean done) {
    AppendBatch.Piece piece() {
      assertThat(done).isTrue();
      return batch.piece(0);
    }
  }
}
