package io.basaltmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.cli.Shell.Result;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Scratch;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class BasaltIT {
  @AutoClose private final Shell shell = new Shell();
  private final int nameServerPort = Ports.reserve();
  private final int brokerPort = Ports.reserve();

  @BeforeEach
  void pointClientsAtOurPort() {
    shell.export("NAMESRV_ADDR", Ports.address(nameServerPort));
  }

  @Test
  void whatIsSentIsConsumedOnceByEachGroupAcrossARestart() throws IOException {
    ChildProcess standalone = standalone();
    assertThat(standalone.output())
        .contains(
            "address " + Ports.address(nameServerPort),
            "The broker[broker-a, " + Ports.address(brokerPort) + "] boot success",
            "Store: " + shell.home().resolve(".basaltmq/store"));

    assertThat(basalt("send", "--tag", "t", "Orders", "one", "@two", "three").output())
        .contains("offset 0", "offset 2");
    assertThat(basalt("consume", "--max", "2", "Orders")).isEqualTo(new Result(0, "one\n@two\n"));
    assertThat(shell.run("mqshutdown", "standalone").status()).isZero();
    standalone();

    assertThat(basalt("consume", "Orders").output()).isEqualTo("three\n");
    assertThat(basalt("consume", "Orders").output()).contains("no new message");
    assertThat(basalt("consume", "-g", "other", "Orders").output()).isEqualTo("one\n@two\nthree\n");
    assertThat(basalt("groups").output()).contains("other").hasLineCount(2);
  }

  @Test
  @Tag("slow")
  void aTopicThatBeginsAnewIsConsumedFromItsStart() throws IOException {
    standalone();
    basalt("send", "Orders", "old");
    assertThat(basalt("consume", "Orders").output()).isEqualTo("old\n");
    assertThat(shell.run("mqshutdown", "standalone").status()).isZero();
    Scratch.deleteTree(shell.home().resolve(".basaltmq/store"));
    standalone();

    basalt("send", "Orders", "new", "newer");

    assertThat(basalt("consume", "Orders").output()).isEqualTo("new\nnewer\n");
  }

  @Test
  void aFollowerWaitsForATopicThatIsMissingToOthers() throws IOException {
    standalone();
    ChildProcess follower = shell.start("basalt", "consume", "-f", "--max", "1", "Later");
    assertThat(basalt("consume", "Later"))
        .isEqualTo(new Result(1, "There is no topic Later. Sending to it creates it.\n"));

    basalt("send", "Later", "at last");

    assertThat(follower.awaitExit()).isZero();
    assertThat(follower.output()).isEqualTo("at last\n");
  }

  @Test
  void theDemoUsesTheRunningBroker() throws IOException {
    standalone();
    assertThat(basalt("demo").output())
        .contains(Ports.address(brokerPort), "All 8 messages went through.")
        .doesNotContain("temporary");
    assertThat(basalt("groups").output()).doesNotContain("basalt-demo");
  }

  @Test
  void withNothingRunningTheDemoLeavesNoStoreBehind() {
    Result demo = basalt("demo");
    assertThat(demo.output())
        .contains(
            "temporary broker",
            "All 8 messages went through.",
            "The timer arrived",
            "Only the committed message arrived.")
        .doesNotContain("WARN");
    assertThat(demo.status()).isZero();
    assertThat(shell.home().toFile().list()).allMatch(name -> name.startsWith("output-"));
  }

  @Test
  void aMistakeGetsOneLine() {
    assertThat(basalt("send", "Orders", "x").output())
        .startsWith("No name server answers")
        .hasLineCount(1);
    assertThat(basalt("send", "a/b", "x").output()).contains("is illegal").hasLineCount(1);
    assertThat(basalt("standalone", "--port", "x").output())
        .startsWith("option --port: listenPort: expected")
        .hasLineCount(1);
  }

  private ChildProcess standalone() throws IOException {
    String config = shell.config(brokerPort, "mappedFileSizeCommitLog=16777216");
    ChildProcess process =
        shell.start("basalt", "standalone", "-c", config, "--namesrv-port", "" + nameServerPort);
    process.awaitOutput("Ctrl-C");
    return process;
  }

  private Result basalt(String... arguments) {
    return shell.run("basalt", arguments);
  }
}
