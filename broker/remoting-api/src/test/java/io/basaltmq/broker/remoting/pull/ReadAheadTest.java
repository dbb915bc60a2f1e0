package io.basaltmq.broker.remoting.pull;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.broker.core.filter.MessageFilter;
import io.basaltmq.broker.core.pull.CachedChunks;
import io.basaltmq.store.file.log.LogReader;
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

class ReadAheadTest {
  private static final int MESSAGES = 400;

  private final List<Runnable> pool = new ArrayList<>();
  private SteppedStore store;
  private ReadAhead readAhead;

  @BeforeEach
  void fill(@TempDir Path directory) throws IOException {
    store = new SteppedStore(directory);
    store.segmentBytes = 8 << 20;
    store.open();
    for (int i = 0; i < MESSAGES; i++) {
      store.send("Topic", 0, "x".repeat(10_000));
    }
    store.settle();
    readAhead = new ReadAhead(store.messages.log(), pool::add, store.ticker);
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
    try (LogReader reader = store.messages.log().reader()) {
      assertThat(reader.isCached(0, CachedChunks.CHUNK_BYTES)).isTrue();
      int neverWritten = store.segmentBytes - CachedChunks.CHUNK_BYTES;
      assertThat(reader.isCached(neverWritten, CachedChunks.CHUNK_BYTES)).isFalse();
    }
  }

  private CompletableFuture<?> prepare(String group, long from) {
    return readAhead.prepare(
        new ReadAhead.Read(
            store.queue("Topic", 0), group, from, MessageFilter.parse("", "*"), 32, 256 << 10));
  }
}
