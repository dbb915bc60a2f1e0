package io.basaltmq.replication;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CopiedFactsTest {
  private final CopiedFacts<String> facts = new CopiedFacts<>();

  @Test
  void aFactWaitsForTheSlowestSlave() {
    facts.add(100, "first");
    facts.add(200, "second");

    assertThat(facts.newestFor(slavesAt())).isEmpty();
    assertThat(facts.newestFor(slavesAt(99, 200))).isEmpty();
    assertThat(facts.newestFor(slavesAt(200, 199))).hasValue("first");
    assertThat(facts.newestFor(slavesAt(200, 200))).hasValue("second");
  }

  @Test
  void aSlaveThatIsFarBehindStillGetsTheOldestAndThenTheNewest() {
    for (int end = 1; end <= 1000; end++) {
      facts.add(end, "at " + end);
    }

    assertThat(facts.newestFor(slavesAt(2))).hasValue("at 2");
    assertThat(facts.newestFor(slavesAt(1000))).hasValue("at 1000");
  }

  private static ReplicationStatus slavesAt(long... offsets) {
    List<ReplicationStatus.OfSlave> slaves =
        Arrays.stream(offsets)
            .mapToObj(offset -> new ReplicationStatus.OfSlave("", offset, 0, true, 0, offset))
            .toList();
    return new ReplicationStatus(true, 0, slaves.size(), slaves, null, null);
  }
}
