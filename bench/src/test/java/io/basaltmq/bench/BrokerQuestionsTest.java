package io.basaltmq.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class BrokerQuestionsTest {
  @Test
  void aSwitchHasEndedOnceTheNewEngineAloneIsInCharge() throws IOException {
    assertThat(isOnFile("'engine':'rocksdb'")).isFalse();
    assertThat(isOnFile("'engine':'rocksdb','switchingTo':'file','lastFailure':'old'")).isFalse();
    assertThat(isOnFile("'engine':'file'")).isTrue();
    assertThatThrownBy(() -> isOnFile("'engine':'rocksdb','lastFailure':'no space'"))
        .hasMessageContaining("no space");
  }

  private static boolean isOnFile(String timerFields) throws IOException {
    String status = "{'stores':[{'name':'transactions','engine':'file'},{'name':'timers',%s}]}";
    return BrokerQuestions.hasSwitched(
        new ObjectMapper().readTree(status.replace("%s", timerFields).replace('\'', '"')), "file");
  }
}
