package io.basaltmq.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.basaltmq.cli.Shell.Result;
import io.basaltmq.harness.Checkout;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class BrokerLauncherIT {
  @AutoClose private final Shell shell = new Shell();
  private final int port = Ports.reserve();

  @Test
  void printsItsBootLineAndIsStoppedByMqshutdown() throws IOException {
    ChildProcess broker = started("-c", config(port));

    assertThat(shell.run("mqshutdown", "broker").status()).isZero();

    assertThat(broker.awaitExit()).isEqualTo(143);
    assertThat(broker.output())
        .startsWith("No name server is set")
        .endsWith("\nThe broker[b, 127.0.0.1:" + port + "] boot success. serializeType=JSON\n")
        .hasLineCount(2);
    assertThat(shell.home().resolve("logs/rocketmqlogs/broker.log")).content().contains("Stopped");
  }

  @Test
  void namesItsNameServersAndToleratesAStrayArgument() throws IOException {
    String nameServers = Ports.address(Ports.reserve()) + ";" + Ports.address(Ports.reserve());
    assertThat(
            started("-n", nameServers, "-c", config(port), "autoCreateTopicEnable=true").output())
        .contains("serializeType=JSON and name server is " + nameServers + "\n")
        .contains("\"autoCreateTopicEnable=true\" is ignored");
  }

  @Test
  void theOptionWinsOverTheFileAndTheFileOverTheEnvironment() throws IOException {
    shell.export("NAMESRV_ADDR", "127.0.0.1:1");
    String file = shell.config(port, "namesrvAddr=127.0.0.1:2");

    assertThat(shell.run("mqbroker", "-p").output()).contains("namesrvAddr=127.0.0.1:1\n");
    assertThat(shell.run("mqbroker", "-p", "-c", file).output())
        .contains("namesrvAddr=127.0.0.1:2\n");
    assertThat(shell.run("mqbroker", "-p", "-c", file, "-n", "127.0.0.1:3").output())
        .contains("namesrvAddr=127.0.0.1:3\n");
    assertThat(shell.run("mqbroker", "-p", "-n", "no-port").output())
        .startsWith("option -n: namesrvAddr: expected host:port");
  }

  @Test
  void aSecondBrokerOnOneStoreIsRefusedInOneLine() throws IOException {
    started("-c", config(port));
    Result second =
        shell.run("mqbroker", "-n", Ports.address(Ports.reserve()), "-c", config(Ports.reserve()));
    assertThat(second.output()).contains(shell.home().resolve("store").toString()).hasLineCount(1);
    assertThat(second.status()).isEqualTo(1);
  }

  @Test
  void aCollectorThatTheUserNamesIsUsed() {
    shell.jvmFlags("-XX:+UseParallelGC -Xlog:gc");
    assertThat(shell.run("mqbroker", "-m").output()).contains("Using Parallel");
  }

  @Test
  void theFirstRunLeavesAnArchiveOfItsClassesWhichTheNextMaps() throws IOException {
    Path cache = shell.home().resolve("cache");
    shell.export("BASALT_CACHE", cache.toString());
    ChildProcess first = started("-c", config(port));
    await().atMost(Duration.ofMinutes(2)).ignoreExceptions().until(() -> hasArchive(cache));
    assertThat(shell.run("mqshutdown", "broker").status()).isZero();
    assertThat(first.awaitExit()).isEqualTo(143);

    shell.jvmFlags("-Xlog:class+load");
    assertThat(started("-c", config(port)).output())
        .contains("io.basaltmq.broker.server.Broker source: shared objects file");
  }

  private static boolean hasArchive(Path cache) throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files.anyMatch(file -> file.toString().endsWith(".jsa"));
    }
  }

  @Test
  void theExampleFilesLoadWithoutAWarning() {
    String conf = Checkout.root().resolve("conf").toString();
    for (Result result :
        new Result[] {
          shell.run("mqbroker", "-m", "-c", conf + "/broker.conf"),
          shell.run("mqnamesrv", "-m", "-c", conf + "/namesrv.conf")
        }) {
      assertThat(result.output()).contains("listenPort=").doesNotContain("Warning");
    }
  }

  private String config(int listenPort) throws IOException {
    return shell.config(
        listenPort, "brokerName=b", "brokerIP1=127.0.0.1", "mappedFileSizeCommitLog=16777216");
  }

  private ChildProcess started(String... arguments) {
    ChildProcess broker = shell.start("mqbroker", arguments);
    broker.awaitOutput(Server.READY);
    return broker;
  }
}
