package io.basaltmq.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EpochsTest {
  @ParameterizedTest
  @CsvSource({
    // own, the master's, own end, common end
    "1@0, 1@0, 500, 500",
    "1@0, 1@0 2@300, 500, 300",
    "1@0, 1@0 2@700, 500, 500",
    "1@0 2@300, 1@0 3@400, 500, 300",
    "1@0 2@400, 1@0 3@300, 500, 300",
    "1@0 2@500, 1@0 3@600, 500, 500",
    "1@0 2@300 4@300, 1@0 2@300 3@450, 500, 300",
    "'', 1@200, 500, 200",
    "1@0, 2@0, 500, 0"
  })
  void twoLogsAreOneAsFarAsTheirEpochs(String own, String masters, long end, long common) {
    assertThat(Epochs.parse(own).commonEnd(Epochs.parse(masters), 0, end)).isEqualTo(common);
  }

  @Test
  void whatHasBeenDeletedIsNotCompared() {
    assertThat(Epochs.parse("2@100").commonEnd(Epochs.parse("1@0 2@100"), 100, 500)).isEqualTo(500);
  }

  @Test
  void aNewMasterDropsTheEpochsThatItNeverReached() {
    assertThat(Epochs.parse("1@0 2@300 3@900").begin(4, 500)).hasToString("1@0 2@300 4@500");
  }

  @Test
  void anEpochIsNeverBegunTwice() {
    assertThatThrownBy(() -> Epochs.parse("1@0 2@300").begin(2, 500))
        .hasMessage("epoch 2 does not follow 2");
  }

  @Test
  void anOperatorIsToldOnlyOfWhatTheLogHolds() {
    assertThat(Epochs.parse("1@0 2@300 3@900").within(500))
        .containsExactly(new EpochStatus.Entry(1, 0, 300), new EpochStatus.Entry(2, 300, 500));
  }
}
