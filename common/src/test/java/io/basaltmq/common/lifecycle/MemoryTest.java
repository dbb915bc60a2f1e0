package io.basaltmq.common.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTest {
  @ParameterizedTest
  @CsvSource({"192, 48", "256, 64", "512, 128", "512, 350", "1024, 768", "8192, 7000"})
  void allPartsTogetherFitTheLimit(long limitMiB, long heapMiB) {
    var memory = new Memory(limitMiB << 20, heapMiB << 20);

    assertThat(memory.neededWith(memory.indexBytes())).isLessThan(memory.limitBytes());
  }

  @Test
  void fromOneGibibyteOnNothingIsCut() {
    var memory = new Memory(1 << 30, 256 << 20);

    assertThat(memory.indexBytes()).isEqualTo(96 << 20);
    assertThat(memory.bufferBytes()).isEqualTo(memory.heapBytes() / 5);
  }
}
