package io.basaltmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.broker.server.config.BrokerKeys;
import io.basaltmq.broker.server.config.FailoverKeys;
import io.basaltmq.broker.server.config.ReplicationKeys;
import io.basaltmq.common.config.Config;
import io.basaltmq.controller.ControllerKeys;
import io.basaltmq.harness.Checkout;
import io.basaltmq.namesrv.NameServerKeys;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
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

  @Test
  void theThreeNodesLoadWithoutAWarningAndAgreeOnTheirControllers() {
    Path directory = Checkout.root().resolve("conf/3n-failover");
    Config broker =
        BrokerKeys.SCHEMA.load(List.of(), Optional.of(directory.resolve("broker.conf")), List.of());
    assertThat(broker.warnings()).isEmpty();
    assertThat(broker.get(FailoverKeys.ENABLE)).isTrue();
    for (String id : List.of("n0", "n1", "n2")) {
      Path file = directory.resolve("namesrv-" + id + ".conf");
      Config nameServer = NameServerKeys.SCHEMA.load(List.of(), Optional.of(file), List.of());
      assertThat(nameServer.warnings()).isEmpty();
      assertThat(nameServer.get(ControllerKeys.SELF)).isEqualTo(id);
      assertThat(nameServer.get(ControllerKeys.PEERS).addresses().values())
          .containsExactlyElementsOf(broker.get(FailoverKeys.CONTROLLERS));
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
