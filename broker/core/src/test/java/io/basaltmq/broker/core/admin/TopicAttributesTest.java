package io.basaltmq.broker.core.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.common.refusal.Refusal;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicAttributesTest {
  @Test
  void changesAddReplaceAndRemove() {
    var before = Map.of("message.type", "NORMAL", "queue.type", "SimpleCQ");
    assertThat(changed(before, "+message.type=FIFO,-queue.type"))
        .isEqualTo(Map.of("message.type", "FIFO"));
    assertThat(changed(before, "")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "+cleanup.policy=COMPACTION, not supported",
    "+queue.type=BatchCQ, not supported",
    "+colour=red, no topic attribute",
    "message.type=FIFO, neither",
    "+, neither",
    "-message.type, to remove"
  })
  void whatCannotBeHonouredIsRefused(String change, String cause) {
    assertThatThrownBy(() -> changed(Map.of(), change))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }

  private static Map<String, String> changed(Map<String, String> before, String changes) {
    return TopicAttributes.changed(before, TopicAttributes.changesIn(changes));
  }
}
