package io.basaltmq.store.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.store.file.RecoveryTest;
import io.basaltmq.store.file.RetentionTest;
import io.basaltmq.store.file.WritePathTest;
import io.basaltmq.store.file.engine.EngineKind;
import io.basaltmq.store.file.log.DamagedLogException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The store's own tests once more, with RocksDB's queue engine, key index and metadata. */
class RocksStoreTest {
  @Nested
  class WritePath extends WritePathTest {
    @Override
    protected EngineKind engine() {
      return EngineKind.ROCKSDB;
    }

    @Override
    protected SteppedStore newStore(Path directory) {
      return new SteppedStore(directory);
    }

    @Test
    void aBurstPutsOffTheIndexFlushForAFewSecondsOnly() throws IOException {
      fill("T", 10);
      store.settle();
      long before = tableFiles();
      store.messages.deferViewsWhile(() -> true);
      store.pass(Duration.ofSeconds(23));
      store.step(2);
      assertThat(tableFiles()).isEqualTo(before);

      store.pass(Duration.ofSeconds(3));
      store.step(2);
      assertThat(tableFiles()).isGreaterThan(before);
    }

    private long tableFiles() throws IOException {
      try (Stream<Path> files = Files.walk(store.root)) {
        return files.filter(file -> file.toString().endsWith(".sst")).count();
      }
    }

    @Test
    void theMetadataFollowsOnlyTheFlushedLog() throws IOException {
      var metadata = ((SteppedStore) store).metadata;
      fill("T", 10);
      store.pass(Duration.ofMinutes(1));
      store.step(2);
      assertThat(metadata.checkpoint()).isZero();
      store.settle();
      assertThat(metadata.checkpoint()).isEqualTo(store.messages.log().end());
    }
  }

  @Nested
  class Retention extends RetentionTest {
    @Override
    protected EngineKind engine() {
      return EngineKind.ROCKSDB;
    }

    @Override
    protected SteppedStore newStore(Path directory) {
      return new SteppedStore(directory);
    }
  }

  @Nested
  class Recovery extends RecoveryTest {
    @Override
    protected EngineKind engine() {
      return EngineKind.ROCKSDB;
    }

    @Override
    protected SteppedStore newStore(Path directory) {
      return new SteppedStore(directory);
    }

    /** It is the metadata's checkpoint that tells this from a torn tail. */
    @Test
    void aDamagedOldRecordIsNeitherServedNorSkippedByARebuild() throws IOException {
      long damaged = store.send("T", 0, "damaged").logOffset();
      fill("T", 100);
      store.close();
      store.overwrite(damaged + 90, new byte[] {'!'});

      store.open();
      assertThatThrownBy(() -> store.bodies("T", 0)).isInstanceOf(DamagedLogException.class);
      store.close();
      store.deleteIndexes();
      assertRefused(store.segmentAt(damaged) + " is damaged");
    }

    @Test
    void missingMetadataIsNamed() throws IOException {
      store.close();
      SteppedStore.delete(store.root.resolve("config/basalt-metadata"));
      assertRefused("basalt-metadata is missing");
      assertRefused("basalt-metadata is missing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"*.sst", "MANIFEST-*"})
    void anIndexThatHasLostAFileIsRebuilt(String glob) throws IOException {
      List<String> sent = fill("T", 20);
      store.close();
      Files.delete(fileOfQueues(glob));

      assertThat(store.open().bodies("T", 0)).isEqualTo(sent);
    }

    @Test
    void aTableThatCannotBeLookedAtIsNotTakenForDamaged() throws IOException {
      fill("T", 20);
      store.close();
      Path table = fileOfQueues("*.sst");
      Files.delete(table);
      Files.createSymbolicLink(table, table);

      assertThatThrownBy(store::open).isInstanceOf(IOException.class);
      assertThat(table).isSymbolicLink();
    }

    private Path fileOfQueues(String glob) throws IOException {
      try (var files =
          Files.newDirectoryStream(store.root.resolve("basalt-index/queues/rocksdb"), glob)) {
        return files.iterator().next();
      }
    }
  }
}
