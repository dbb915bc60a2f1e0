package io.basaltmq.store.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.store.file.inspect.StoreFormat;
import io.basaltmq.store.file.log.LogFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentSizeTest {
  private static final int SEGMENT = 16 << 20;
  private static final int CONFIGURED = 1 << 30;

  private StoreLayout store;

  @BeforeEach
  void createStore(@TempDir Path root) throws IOException {
    store = StoreLayout.of(root);
    assertThat(sizeAtStart(SEGMENT)).isEqualTo(SEGMENT);
    Files.createDirectory(store.commitLog());
  }

  @ParameterizedTest
  @CsvSource({"1677, 1", "1677, 2", "1, 1", "16, 3", "'', 2", "16777217, 2", "33554432, 2"})
  void aDamagedFileIsNamedAndARepairWritesItAnew(String left, int segments) throws IOException {
    for (int i = 0; i < segments; i++) {
      addSegment(i, SEGMENT);
    }
    Files.writeString(store.segmentSizeFile(), left);

    assertThatThrownBy(() -> sizeAtStart(CONFIGURED))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll("basalt-segment-size", "basalt store repair");

    try (var repair = StoreUnderRepair.begin(store)) {
      assertThat(repair.restate(StoreFormat.read(store, damage -> {}).segmentBytes()))
          .containsExactly(store.segmentSizeFile());
    }
    assertThat(sizeAtStart(CONFIGURED)).isEqualTo(SEGMENT);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1000, SEGMENT / 2, SEGMENT + 1000})
  void aSoundFileIsNotBlamedForASegmentOfAnotherLength(int length) throws IOException {
    addSegment(0, length);
    assertThat(sizeAtStart(CONFIGURED)).isEqualTo(SEGMENT);
    addSegment(1, length);
    assertThat(sizeAtStart(CONFIGURED)).isEqualTo(SEGMENT);
    addSegment(3, SEGMENT);
    assertThat(sizeAtStart(CONFIGURED)).isEqualTo(SEGMENT);
  }

  private void addSegment(int index, int length) throws IOException {
    Path path = store.commitLog().resolve(LogFiles.nameOf((long) index * SEGMENT));
    try (var file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(length);
    }
  }

  private int sizeAtStart(int configured) throws IOException {
    try (var directory = StoreDirectory.open(store.root(), store.commitLog())) {
      return directory.fixSegmentBytes(configured);
    }
  }
}
