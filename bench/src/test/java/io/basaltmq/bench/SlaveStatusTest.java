package io.basaltmq.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlaveStatusTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          []                          | false
          [{"inSync":true,"diff":1}]  | false
          [{"inSync":false,"diff":0}] | false
          [{"inSync":true,"diff":0}]  | true
          """)
  void aSlaveIsInSyncOnceItHasTheWholeLog(String slaves, boolean inSync) {
    var status = BrokerQuestions.parse("{\"haConnectionInfo\":" + slaves + "}");
    assertThat(SlaveStatus.isInSync(status)).isEqualTo(inSync);
  }
}
