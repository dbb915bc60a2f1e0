package io.basaltmq.compat.console;

import static io.basaltmq.compat.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.alibaba.fastjson.JSONObject;
import com.google.common.collect.Iterables;
import io.basaltmq.compat.support.Configs;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Checkout;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OursOnly("RocketMQ's broker serves no HTTP")
@Tag("slow")
class ProbesIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void readinessFollowsABrokersLifeWhileHealthStaysUp() throws Exception {
    Server nameServer = rig.start(Specs.nameServer(Specs.UNDER_TEST));
    Server server = rig.prepare(Specs.broker().with("cleanResourceInterval", 100), nameServer);
    Http http = Http.of(server);

    // A pipe in the place of a store file holds the start for as long as the test likes.
    Path format =
        Files.createDirectories(server.storeDirectory().resolve("config")).resolve("basalt-format");
    run("mkfifo", format.toString());
    ChildProcess process = server.launch();
    eventually(() -> assertThatCode(() -> http.get("/health")).doesNotThrowAnyException());
    assertNotReady(http, "starting", "store");
    assertThat(http.get("/api/status").error(503)).startsWith("starting");
    assertThat(http.get("/").status()).isEqualTo(200);

    Files.writeString(format, "1\n");
    process.awaitOutput(Server.READY);
    for (int stalled = 0; stalled < 300; stalled++) {
      rig.own(http.connect()).getOutputStream().write("GET /hea".getBytes(UTF_8));
    }
    assertThat(http.get("/ready").body()).isEqualTo("{\"status\":\"ready\"}");
    assertThat(http.json("/api/status").getString("address")).isEqualTo(server.address());
    assertThat(Http.of(rig.cluster().broker()).json("/api/status").getString("address"))
        .as("another broker on this host")
        .isEqualTo(rig.cluster().broker().address());

    Configs.ofBroker(rig.connect(server)).update("diskSpaceWarningLevelRatio=1").ok();
    eventually(() -> assertNotReady(http, "refusing", "diskSpaceWarningLevelRatio=1"));

    // A frozen name server holds the stop, since the broker takes its leave.
    run("sh", "-c", "kill -STOP " + nameServer.pid());
    ProcessHandle.of(server.pid()).orElseThrow().destroy();
    eventually(() -> assertNotReady(http, "stopping", "shutting down"));
    nameServer.kill();
    process.awaitExit();
    assertThat(server.home().resolve("logs/rocketmqlogs/broker.log"))
        .content()
        .contains("The console is at " + http.origin() + "/", "Stopped");
  }

  @Test
  void aTakenPortIsOneWarning() throws IOException {
    int taken = Http.of(rig.cluster().broker()).port();

    Server server = rig.start(Specs.broker().with("basaltConsolePort", taken));

    assertThat(server.output())
        .containsOnlyOnce("cannot listen on " + Ports.address(taken))
        .contains("Warning: the console", "basaltConsolePort");
    assertThat(rig.broker(server).send(rig.broker(server).createQueue(), "served")).isZero();
  }

  @Test
  void standalonePrintsTheAddress() throws IOException {
    Scratch home = rig.own(Scratch.create());
    var http = new Http(Ports.reserve() - 1);
    Path config =
        Files.write(
            home.path().resolve("broker.conf"),
            List.of("listenPort=" + (http.port() + 1), "mappedFileSizeCommitLog=16777216"));
    var launcher =
        new ProcessBuilder(
            Checkout.script("basalt").toString(),
            "standalone",
            "-c",
            config.toString(),
            "--namesrv-port",
            "" + Ports.reserve());
    launcher
        .environment()
        .put(
            "JAVA_OPT_EXT", String.join(" ", Iterables.concat(home.jvmFlags(), Specs.QUICK_START)));

    rig.own(ChildProcess.start(launcher, home.path().resolve("output.txt")))
        .awaitOutput("Console: " + http.origin() + "/");

    assertThat(http.get("/ready").status()).isEqualTo(200);
  }

  private static void assertNotReady(Http http, String status, String reason) throws IOException {
    JSONObject ready = http.get("/ready").json(503);
    assertThat(ready.getString("status")).isEqualTo(status);
    assertThat(ready.getString("reason")).contains(reason);
    assertThat(http.json("/health").getString("status")).isEqualTo("up");
  }

  private static void run(String... command) throws Exception {
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }
}
