package io.basaltmq.broker.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.remoting.protocol.Refusal;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicAttributesTest {
  @Test
  void changesAddReplaceAndRemove() {
    var before = Map.of("message.type", "NORMAL", "queue.type", "SimpleCQ");
    assertThat(TopicAttributes.changed(before, "+message.type=FIFO,-queue.type"))
        .isEqualTo(Map.of("message.type", "FIFO"));
    assertThat(TopicAttributes.changed(before, "")).isEqualTo(before);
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
    assertThatThrownBy(() -> TopicAttributes.changed(Map.of(), change))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }
}
