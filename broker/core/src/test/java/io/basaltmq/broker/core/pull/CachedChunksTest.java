package io.basaltmq.broker.core.pull;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CachedChunksTest {
  private static final int CHUNK = CachedChunks.CHUNK_BYTES;

  private final CachedChunks chunks = new CachedChunks();
  private final Set<Long> inMemory = new HashSet<>(Set.of(0L));
  private final List<Long> asked = new ArrayList<>();

  @Test
  void theKernelIsAskedOnceForAllRecordsOfAChunk() {
    assertThat(hold(0, 1000, Duration.ZERO)).isTrue();
    assertThat(hold(CHUNK - 1000, 1000, Duration.ofMillis(999))).isTrue();
    assertThat(asked).containsExactly(0L);
  }

  @Test
  void aRecordNeedsEveryChunkThatItReaches() {
    assertThat(hold(CHUNK - 1000, 1001, Duration.ZERO)).isFalse();
  }

  @Test
  void anEvictionIsSeenAfterASecond() {
    assertThat(hold(0, 1000, Duration.ZERO)).isTrue();
    inMemory.clear();
    assertThat(hold(0, 1000, Duration.ofSeconds(1))).isFalse();
  }

  @Test
  void oneChunkNeverVouchesForAnother() {
    for (long chunk = 1; chunk <= 10_000; chunk++) {
      assertThat(hold(0, 1000, Duration.ZERO)).isTrue();
      assertThat(hold(chunk * CHUNK, 1000, Duration.ZERO)).isFalse();
    }
  }

  private boolean hold(long logOffset, int bytes, Duration now) {
    return chunks.hold(
        logOffset,
        bytes,
        now.toNanos(),
        (chunkStart, chunkBytes) -> {
          asked.add(chunkStart);
          return inMemory.contains(chunkStart);
        });
  }
}
