package io.basaltmq.broker.core.pull;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.store.file.log.LogReader;
import io.basaltmq.store.file.lookup.OffsetLookup;
import io.basaltmq.store.file.queue.QueueEntries;
import io.basaltmq.store.rocksdb.SteppedStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueReaderTest {
  private static final int MESSAGES = 400;

  private final List<Runnable> pool = new ArrayList<>();
  private SteppedStore store;
  private QueueReader reader;

  @BeforeEach
  void fill(@TempDir Path directory) throws IOException {
    store = new SteppedStore(directory);
    store.segmentBytes = 8 << 20;
    store.open();
    for (int i = 0; i < MESSAGES; i++) {
      store.send("Topic", 0, "x".repeat(10_000));
    }
    store.settle();
    reader = new QueueReader(store.messages.log(), pool::add, store.ticker, 16 << 20);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void whatWasJustWrittenIsReadAtOnce() throws IOException {
    store.send("Topic", 0, "new");
    assertThat(prepare("group", MESSAGES)).isNull();
    assertThat(pool).isEmpty();
  }

  @Test
  void olderMessagesWaitForThePoolWhichReadsSomeWayAhead() {
    CompletableFuture<?> loading = prepare("group", 0);
    assertThat(loading).isNotDone();
    assertThat(prepare("group", 0)).isSameAs(loading);

    pool.remove(0).run();
    assertThat(loading).isCompleted();
    assertThat(prepare("group", 0)).isNull();
    assertThat(prepare("group", 100)).isNull();
    assertThat(prepare("group", 300)).isNotDone();
  }

  @Test
  void thePageCacheIsNotTrustedForLong() {
    assertThat(prepare("group", 0)).isNotDone();
    pool.remove(0).run();
    store.pass(Duration.ofSeconds(6));
    assertThat(prepare("group", 0)).isNotDone();
  }

  @Test
  void theKernelTellsWrittenPagesFromOthers() {
    try (LogReader log = reader.records()) {
      assertThat(log.isCached(0, CachedChunks.CHUNK_BYTES)).isTrue();
      int neverWritten = store.segmentBytes - CachedChunks.CHUNK_BYTES;
      assertThat(log.isCached(neverWritten, CachedChunks.CHUNK_BYTES)).isFalse();
    }
  }

  @Test
  void theEntriesThatThePoolReadAreTheQueuesOwn() {
    QueueReader.Read read = read("group", 7, 32);
    pool.remove(0).run();
    var entries = new QueueEntries(32);
    read.entries(7, 32, entries);
    assertThat(entries.count()).isEqualTo(32);
    assertThat(entries.logOffset(31))
        .isEqualTo(OffsetLookup.logOffsetOf(store.queue("Topic", 0), 38));

    read.entries(MESSAGES - 1, 32, entries);
    assertThat(entries.count()).as("beyond what the pool read").isZero();
  }

  @Test
  void aLargerReadDoesNotMakeDoWithWhatWasReadForASmallerOne() {
    assertThat(read("group", 0, 1).answer()).isEqualTo(QueueReader.Answer.LATER);
    pool.remove(0).run();
    assertThat(read("group", 0, 32).answer()).isEqualTo(QueueReader.Answer.LATER);
  }

  @Test
  void aReadThatTheIndexOvertakesSaysSoAndDoesNotFollow() throws IOException {
    store.send("Topic", 0, "new");
    QueueReader.Read read = read("group", MESSAGES, 32);
    assertThat(read.isOvertakenAt(MESSAGES)).isFalse();
    store.settle();
    var entries = new QueueEntries(32);
    read.entries(MESSAGES, 32, entries);
    assertThat(entries.count()).isZero();
    assertThat(read.isOvertakenAt(MESSAGES)).isTrue();
  }

  @Test
  void whatLiesBeforeTheQueueIsGone() {
    assertThat(read("group", -1, 32).answer()).isEqualTo(QueueReader.Answer.GONE);
    assertThat(pool).isEmpty();
  }

  private CompletableFuture<?> prepare(String group, long from) {
    QueueReader.Read read = read(group, from, 32);
    return read.answer() == QueueReader.Answer.READY ? null : read.later();
  }

  private QueueReader.Read read(String group, long from, int countMax) {
    return reader.read(
        store.queue("Topic", 0),
        from,
        new QueueReader.Wanted(group, MessageFilter.parse("", "*"), countMax, 256 << 10));
  }
}
