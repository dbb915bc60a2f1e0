package io.basaltmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.broker.config.BrokerKeys;
import io.basaltmq.broker.config.ReplicationKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.harness.Checkout;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExampleConfigsTest {
  @ParameterizedTest
  @CsvSource({
    "2m-noslave, ASYNC_MASTER, false",
    "2m-2s-async, ASYNC_MASTER, true",
    "2m-2s-sync, SYNC_MASTER, true"
  })
  void eachLoadsWithoutAWarningInTheRoleThatItsNameSays(
      String layout, ReplicationKeys.BrokerRole masterRole, boolean hasSlaves) {
    Path directory = Checkout.root().resolve("conf").resolve(layout);
    assertThat(directory.toFile().list()).hasSize(hasSlaves ? 4 : 2);
    for (String name : List.of("broker-a", "broker-b")) {
      assertLoads(directory.resolve(name + ".properties"), name, masterRole, 0);
      if (hasSlaves) {
        assertLoads(
            directory.resolve(name + "-s.properties"), name, ReplicationKeys.BrokerRole.SLAVE, 1);
      }
    }
  }

  private static void assertLoads(Path file, String name, ReplicationKeys.BrokerRole role, int id) {
    Config config = BrokerKeys.SCHEMA.load(List.of(), Optional.of(file), List.of());
    assertThat(config.warnings()).as("warnings of %s", file).isEmpty();
    assertThat(config.get(BrokerKeys.BROKER_NAME)).isEqualTo(name);
    assertThat(config.get(ReplicationKeys.ROLE)).isEqualTo(role);
    assertThat(config.get(ReplicationKeys.ID)).isEqualTo(id);
  }
}
