package io.basaltmq.compat.launcher;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Checkout;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Starts among the files, flags, variables and tools that a host may have. */
@Tag("slow")
class SurroundingsIT {
  private static final String SCRIPTS = "It runs our scripts.";

  @RegisterExtension final Rig rig = new Rig();
  private final Account user = new Account(rig);

  @Test
  @OursOnly(SCRIPTS)
  void aStoreThatRocketMqFindsUnderAnotherNameIsNotPassedOver() throws IOException {
    Files.createDirectories(user.home().resolve("store # messages/commitlog"));
    String conf = user.brokerConf("storePathRootDir=store # messages\n");

    assertThat(user.fail("mqbroker", "-c", conf, "-p"))
        .contains("has data in", "storePathRootDir=store \\# messages");
    assertThat(user.home().resolve("store")).doesNotExist();
  }

  @Test
  @OursOnly(SCRIPTS)
  void aStoreWhoseLogIsElsewhereIsNotTakenOverAsEmpty() throws IOException {
    Path store = user.home().resolve("data");
    Path queue = Files.createDirectories(store.resolve("consumequeue/Orders/0"));
    Files.write(
        queue.resolve("0".repeat(20)), ByteBuffer.allocate(200).putLong(0).putInt(150).array());
    Files.write(store.resolve("checkpoint"), new byte[4096]);
    Files.writeString(
        Files.createDirectory(store.resolve("config")).resolve("topics.json"),
        "{\"topicConfigTable\":{}}");

    ChildProcess broker = start("mqbroker", "storePathRootDir=data\n");

    eventually(() -> assertThat(broker.output()).containsAnyOf("changed nothing", Server.READY));
    assertThat(broker.output()).contains("has no log. Set storePathCommitLog");
  }

  @Test
  @OursOnly(SCRIPTS)
  void valuesAndFlagsMeanWhatTheySay() throws IOException {
    String conf = user.brokerConf("maxMessageSize=8MB\ndiskSpaceWarningLevelRatio=80\n");
    user.export(
        "JAVA_OPT",
        "-Drocketmq.broker.diskSpaceWarningLevelRatio=0.88 -Drocketmq.broker.rebalance.lockMaxLiveTime=9000"
            + " -Dcom.rocketmq.remoting.socket.backlog=9 -DbrokerName=b");

    assertThat(user.succeed("mqbroker", "-c", conf, "-p"))
        .contains("maxMessageSize=8388608", "RocketMQ would keep its default")
        .contains("diskSpaceWarningLevelRatio=88", "basaltQueueLockMillis=9000")
        .contains("-DbrokerName (set it in the -c file), -Dcom.rocketmq.remoting.socket.backlog");
  }

  @Test
  void aBrokerRegistersInItsZone() {
    Server nameServer = rig.start(Specs.nameServer(Specs.UNDER_TEST));
    Server broker = rig.start(Specs.broker().withJvmFlags("-Drocketmq.zone=east"), nameServer);
    String topic = rig.broker(broker).createTopic(1);

    assertThat(rig.nameServer(nameServer).awaitRoute(topic).text())
        .contains("\"zoneName\":\"east\"");
  }

  @ParameterizedTest
  @CsvSource({"mqbroker, aclEnable", "mqnamesrv, authenticationEnabled"})
  @OursOnly(SCRIPTS)
  void aServerThatNobodyCouldLogInToDoesNotStart(String script, String key) throws IOException {
    ChildProcess server = start(script, key + "=true\n");

    eventually(() -> assertThat(server.output()).containsAnyOf("nobody could", Server.READY));
    assertThat(server.output()).contains("nobody could log in");
    assertThat(server.awaitExit()).isOne();
  }

  @Test
  @OursOnly(SCRIPTS)
  void aSyncMasterSaysThatItNeedsASlave() throws IOException {
    assertThat(boot("brokerRole=SYNC_MASTER\n"))
        .contains("SLAVE_NOT_AVAILABLE until a slave joins");
  }

  @ParameterizedTest
  @CsvSource({
    "OTEL_METRICS_EXPORTER, console, DISABLE, ''",
    "OTEL_METRICS_EXPORTER, statsd, DISABLE, '\"statsd\" in OTEL_METRICS_EXPORTER is ignored'",
    "OTEL_TRACES_SAMPLER, xray, LOG, ''",
    "OTEL_CONFIG_FILE, absent.yaml, LOG, OTEL_CONFIG_FILE is ignored",
    "OTEL_METRIC_EXPORT_INTERVAL, hourly, LOG, The OTEL_* variables are ignored"
  })
  @OursOnly("RocketMQ reads no OTEL_* variable")
  void aVariableMeantForOtherProgramsStopsNothing(
      String name, String value, String exporter, String said) throws IOException {
    user.export(name, value);

    String output = boot("metricsExporterType=" + exporter + "\n");

    assertThat(output).contains(said);
    assertThat(output.contains("OTEL_")).isEqualTo(!said.isEmpty());
  }

  @Test
  @OursOnly(SCRIPTS)
  void theIndexesFollowTheMemoryLimit() throws IOException {
    user.export("JAVA_OPT", "-XX:MaxRAM=200m");

    assertThat(user.succeed("mqbroker", "-c", user.brokerConf(""), "-p"))
        .containsPattern("basaltIndexMemoryMiB=1\\d\n");
  }

  @Test
  @OursOnly(SCRIPTS)
  void windowsIsNamedAsTheCause() throws IOException {
    user.export("JAVA_OPT", "-Dos.name=Windows");

    assertThat(user.fail("mqbroker", "-c", user.brokerConf("")))
        .contains("does not run on Windows");
  }

  @Test
  @OursOnly(SCRIPTS)
  void theScriptsNeedNoneOfGnusOptions() throws IOException {
    Path tools = Files.createDirectory(user.home().resolve("bsd tools"));
    tool(tools, "readlink", "[ \"$1\" != -f ] || exit 1; exec /usr/bin/readlink \"$@\"");
    tool(tools, "stat", "[ \"$2\" = -f ] || exit 1; echo used >> \"${0%/*}/stat.log\"");
    tool(tools, "nproc", "exit 127");
    Files.createSymbolicLink(tools.resolve("bin"), Checkout.root().resolve("bin"));
    Files.createSymbolicLink(tools.resolve("near"), Path.of("bin/mqbroker"));
    Path link = Files.createSymbolicLink(user.home().resolve("far"), tools.resolve("near"));
    var builder = new ProcessBuilder(List.of(link.toString(), "--version"));
    builder.environment().put("PATH", tools + ":" + System.getenv("PATH"));
    builder.environment().put("BASALT_CACHE", user.home().resolve("cache").toString());

    ChildProcess script = rig.own(ChildProcess.start(builder, user.home().resolve("output")));

    assertThat(script.awaitExit()).as(script::output).isZero();
    assertThat(tools.resolve("stat.log")).exists();
  }

  private static void tool(Path directory, String name, String body) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(directory.resolve(name), "#!/bin/sh\n" + body + "\n"),
        PosixFilePermissions.fromString("rwx------"));
  }

  private ChildProcess start(String script, String lines) throws IOException {
    String conf = user.brokerConf(lines + "basaltConsoleEnable=false\n");
    return user.start(script, "-c", conf, "-n", rig.sideNameServer().address());
  }

  private String boot(String lines) throws IOException {
    ChildProcess broker = start("mqbroker", lines);
    eventually(() -> assertThat(broker.output()).contains(Server.READY));
    return broker.output();
  }
}
