package io.basaltmq.cli;

import static io.basaltmq.cli.InProcess.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.cli.Shell.Result;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Also covers what all launchers share. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class NameServerLauncherIT {
  @AutoClose private final Shell shell = new Shell();
  private final int port = Ports.reserve();

  @Test
  void printsOnlyItsBootLineAndIsStoppedByMqshutdown() throws IOException {
    ChildProcess server = started(shell.config(port));
    assertThat(shell.run("mqshutdown", "broker"))
        .isEqualTo(new Result(255, "No mqbroker running.\n"));

    // The JVM would refuse these two, if they reached it.
    shell.jvmFlags("-Xms2g -Xmx1g");
    Result shutdown = shell.run("mqshutdown", "namesrv");

    assertThat(shutdown.status()).isZero();
    assertThat(shutdown.output()).contains("mqnamesrv(" + server.pid() + ") has stopped");
    assertThat(server.awaitExit()).isEqualTo(143);
    assertThat(server.output())
        .isEqualTo(
            "The Name Server boot success. serializeType=JSON, address 127.0.0.1:" + port + "\n");
    assertThat(shell.home().resolve("logs/rocketmqlogs/namesrv.log"))
        .content()
        .contains("boot success", "Stopped");
    assertThat(shell.home().resolve(".basaltmq/run")).isEmptyDirectory();
  }

  @Test
  void aWarningIsPrintedAndLogged() throws IOException {
    ChildProcess server = started(shell.config(port, "orderMesageEnable=true"));
    String warning = "did you mean orderMessageEnable?";
    assertThat(server.output()).contains(warning);
    assertThat(shell.home().resolve("logs/rocketmqlogs/namesrv.log")).content().contains(warning);
  }

  @Test
  void aStartThatFailsGivesOneLine() throws IOException {
    String config = shell.config(port);
    started(config);
    assertRefused(shell.run("mqnamesrv", "-c", config), "cannot listen on 127.0.0.1:" + port);
    assertRefused(shell.run("mqnamesrv", "-c", "absent.conf"), "absent.conf: no such file");
    assertRefused(
        shell.run("mqnamesrv", "-c", shell.config(port, "enableTopicList=yes")),
        "my.conf:3: enableTopicList: expected true or false");

    shell.export("JAVA_HOME", shell.home().toString());
    assertRefused(shell.run("mqnamesrv", "-c", config), "Cannot find " + shell.home());
  }

  @Test
  void servesEvenIfItsHomeTakesNoFiles() throws IOException {
    Files.createFile(shell.home().resolve("logs"));
    Files.createFile(shell.home().resolve(".basaltmq"));
    assertThat(started(shell.config(port)).output())
        .contains("No log file opens", "mqshutdown will not find");
  }

  @Test
  void printsItsSettingsWithoutStarting() throws IOException {
    String config = shell.config(port);
    assertThat(shell.run("mqnamesrv", "-c", config, "-p").output())
        .contains("listenPort=" + port, "orderMessageEnable=false");
    assertThat(shell.run("mqnamesrv", "-c", config, "-m").output())
        .contains("listenPort=" + port)
        .doesNotContain("orderMessageEnable");
    assertThat(shell.run("mqnamesrv", "-h").output()).startsWith("Usage: mqnamesrv");
    assertThat(shell.home().resolve("logs")).doesNotExist();
  }

  @Test
  void theHeapFollowsTheMachineUnlessTheUserSetsIt() {
    assertThat(jvmFlagsGiven("-XX:MaxRAM=1g")).contains("-XX:MaxHeapSize=" + (128 << 20) + " ");
    assertThat(jvmFlagsGiven("-Xms3g -XX:+UseParallelGC"))
        .contains("-XX:MaxHeapSize=" + (3L << 30));
  }

  private String jvmFlagsGiven(String flags) {
    shell.jvmFlags("-XX:+PrintCommandLineFlags " + flags);
    Result result = shell.run("mqnamesrv", "-h");
    assertThat(result.status()).as(result.output()).isZero();
    return result.output();
  }

  private ChildProcess started(String config) {
    ChildProcess server = shell.start("mqnamesrv", "-c", config);
    server.awaitOutput(Server.READY);
    return server;
  }
}
