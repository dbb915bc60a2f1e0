package io.basaltmq.broker.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.common.config.ConfigFile;
import io.basaltmq.common.lifecycle.Memory;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StartChecksTest {
  @ParameterizedTest
  @CsvSource({
    "brokerRole=SYNC_MASTER, SLAVE_NOT_AVAILABLE until a slave joins",
    "brokerRole=SYNC_MASTER|inSyncReplicas=3, until 2 slaves join",
    "enableControllerMode=true|minInSyncReplicas=2, sends are refused until",
    "namesrvAddr=, no client will find this broker",
    "brokerIP1=0.0.0.0, which no other machine can do",
    "brokerIP1=192.0.2.1, listens only on bindAddress=127.0.0.1",
    "haSendHeartbeatInterval=30s, cut off again and again",
    "maxMessageSize=32MB, a frame of 16 MiB",
    "basaltIndexMemoryMiB=900, the limit is 1024 MiB"
  })
  void whatCannotWorkIsSaid(String settings, String said) {
    assertThat(warningsFor(settings)).singleElement().asString().contains(said);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "brokerRole=SYNC_MASTER|inSyncReplicas=1",
        "brokerRole=SYNC_MASTER|enableControllerMode=true",
        "brokerIP1=192.0.2.1|basaltAdvertisedAddress=192.0.2.1:30911",
        "fetchNamesrvAddrByAddressServer=true|enableLmq=no"
      })
  void whatWorksGetsNoWord(String settings) {
    assertThat(warningsFor(settings)).isEmpty();
  }

  private static List<String> warningsFor(String settings) {
    String text =
        "namesrvAddr=127.0.0.1:9876|brokerIP1=127.0.0.1|bindAddress=127.0.0.1|basaltIndexMemoryMiB=96|"
            + settings;
    return StartChecks.warnings(
        BrokerKeys.SCHEMA.resolve(
            ConfigFile.parse(text.replace('|', '\n').getBytes(UTF_8), "file")),
        new Memory(1 << 30, 256 << 20));
  }
}
