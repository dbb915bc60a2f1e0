package io.basaltmq.compat.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OursOnly("Stock's scripts are not in its Maven artifacts.")
@Tag("slow")
class LauncherIT {
  /** What a JVM exits with once its shutdown hooks have run. */
  private static final int ENDED_BY_SIGTERM = 128 + 15;

  @RegisterExtension final Rig rig = new Rig();

  private final Account user = new Account(rig);

  @ParameterizedTest
  @ValueSource(strings = {"mqbroker", "mqnamesrv"})
  void helpNamesStocksOptions(String script) {
    assertThat(user.succeed(script, "-h")).contains(script, "-c", "-n", "-p", "-m", "-h");
  }

  @Test
  void allOrOnlyTheMainSettingsArePrintedAndNothingStarts() throws IOException {
    String conf = user.brokerConf("brokerName=printed\n");

    List<String> all = user.succeed("mqbroker", "-c", conf, "-p").lines().toList();
    List<String> main = user.succeed("mqbroker", "-c", conf, "-m").lines().toList();

    assertThat(all).contains("listenPort=" + user.port, "fileReservedTime=72").containsAll(main);
    assertThat(main).contains("brokerName=printed").hasSizeLessThan(all.size());
    assertThat(user.home().resolve("store")).doesNotExist();
  }

  @Test
  void theOptionBeatsTheFileWhichBeatsTheEnvironment() throws IOException {
    String conf = user.brokerConf("namesrvAddr=127.0.0.1:2\n");
    user.export("NAMESRV_ADDR", "127.0.0.1:1");

    assertThat(user.succeed("mqbroker", "-c", conf, "-p").lines())
        .contains("namesrvAddr=127.0.0.1:2");
    assertThat(user.succeed("mqbroker", "-c", conf, "-n", "127.0.0.1:3", "-p").lines())
        .contains("namesrvAddr=127.0.0.1:3");
  }

  @Test
  void javaHomeChoosesTheJvm() {
    String missing = user.home().resolve("no-such-jdk").toString();

    assertThat(user.export("JAVA_HOME", missing).fail("mqbroker", "-h")).contains(missing);
  }

  @Test
  void aBrokerBootsAsStocksDoesAndMqshutdownStopsIt() throws IOException {
    String name = Names.unique("launched");
    String nameServer = rig.sideNameServer().address();
    user.export("NAMESRV_ADDR", nameServer);

    ChildProcess broker =
        user.start("mqbroker", "-c", user.brokerConf("brokerName=" + name + "\n"));
    broker.awaitOutput(Server.READY);

    assertThat(broker.output().lines())
        .contains(
            "The broker[%s, %s] boot success. serializeType=JSON and name server is %s"
                .formatted(name, Ports.address(user.port), nameServer));
    rig.nameServer(rig.sideNameServer()).route(name).ok();
    assertThat(ProcessHandle.of(broker.pid()).flatMap(process -> process.info().command()))
        .as("the script has become the JVM")
        .hasValueSatisfying(command -> assertThat(command).endsWith("/java"));
    assertThat(user.home().resolve("store/commitlog")).isDirectory();

    user.succeed("mqshutdown", "broker");

    assertThat(broker.awaitExit()).isIn(0, ENDED_BY_SIGTERM);
    rig.nameServer(rig.sideNameServer()).awaitNoRoute(name);
    assertThat(ServerLogs.directory(user.home()).resolve("broker.log"))
        .content()
        .contains(Server.READY, "Stopped")
        .doesNotContain("ERROR");
  }

  @Test
  void sigtermStopsABrokerCleanlyWhileItHoldsALongPoll() {
    Server server = rig.start(Specs.broker());
    BrokerApi broker = rig.broker(server);
    MessageQueue queue = broker.createQueue();
    broker.wire().send(Requests.longPoll(queue, 0));
    broker.call(Requests.pull(queue, 0)).expect(ResponseCode.PULL_NOT_FOUND);
    long start = System.nanoTime();

    assertThat(server.stop()).isIn(0, ENDED_BY_SIGTERM);

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Patience.LIMIT);
    assertThat(ServerLogs.directory(server.home()).resolve("broker.log"))
        .content()
        .contains("Stopped")
        .doesNotContain("ERROR");
  }
}
