package io.basaltmq.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.basaltmq.cli.Shell.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The tests share the brokers, and each has its own keys. */
class ConfigCommandsIT {
  @AutoClose private static final TwoBrokers BROKERS = new TwoBrokers();

  private static void assertFails(Result result, String cause) {
    assertThat(result.status()).isNotZero();
    assertThat(result.output()).contains(cause);
  }

  @Test
  void aSettingGoesToTheChosenBrokerOrToAll() {
    assertFails(BROKERS.basalt("config", "set", "fileReservedTime=1"), "Choose one with --broker");
    assertThat(BROKERS.basalt("config", "set", "fileReservedTime=48", "-b", "broker-b"))
        .isEqualTo(new Result(0, "broker-b: saved and in force\n"));
    assertThat(BROKERS.basalt("config", "set", "messageDelayLevel=1s 90m", "--all").status())
        .isZero();
    assertThat(BROKERS.basalt("config", "get", "fileReservedTime", "messageDelayLevel").output())
        .isEqualTo(
            """
            # broker-a
            fileReservedTime=72
            messageDelayLevel=1s 90m
            # broker-b
            fileReservedTime=48
            messageDelayLevel=1s 90m
            """);
  }

  @Test
  void whatIsNotTakenOrNotInForceIsSaid() {
    assertFails(BROKERS.basalt("config", "set", "--all", "flushDiskType"), "is not KEY=VALUE");
    assertFails(
        BROKERS.basalt("config", "set", "--all", "flushDiskType=SOON"), "flushDiskType: expected");
    assertFails(BROKERS.basalt("config", "set", "--all", "brokerIP1=1:2:3"), "does not resolve");
    assertFails(
        BROKERS.basalt("config", "set", "--all", "bindAddress=192.0.2.77"),
        "not an address of this machine");
    assertThat(BROKERS.basalt("config", "set", "--all", "namesrvAddr=127.0.0.1:1").output())
        .contains("options override it");
    assertFails(BROKERS.basalt("config", "get", "storePathRootDir"), "shows no storePathRootDir");
    assertThat(BROKERS.basalt("config", "set", "--all", "storeType=default").output())
        .contains("broker-a: saved, and in force after a restart: storeType");
  }

  @Test
  void theNameServerHasAConfigOfItsOwn() {
    assertThat(
            BROKERS.basalt("config", "set", "--name-servers", "orderMessageEnable=true").status())
        .isZero();
    assertThat(BROKERS.basalt("config", "get", "--name-servers", "orderMessageEnable"))
        .isEqualTo(new Result(0, "orderMessageEnable=true\n"));
  }

  @Test
  void theStatusFollowsASwitchAndShowsWhyOneFailed() throws IOException {
    TwoBrokers.send(BROKERS.a, "Later", 0, "TIMER_DELAY_SEC\u00013600\u0002");
    Path obstacle =
        Files.createFile(BROKERS.a.storeDirectory().resolve("basalt-index/timers/file"));
    assertFails(
        BROKERS.basalt(
            "config",
            "set",
            "-b",
            "broker-a",
            "transRocksDBEnable=true",
            "timerRocksDBEnable=false"),
        "timerRocksDBEnable is set back");
    assertThat(BROKERS.basalt("config", "get", "-b", "broker-a", "timerRocksDBEnable").output())
        .isEqualTo("timerRocksDBEnable=true\n");
    assertThat(BROKERS.basalt("status", "-b", "broker-a").output())
        .containsPattern(
            "timers +rocksdb +running +[\\d,]+ +1 +the file engine for the timers failed");

    Files.delete(obstacle);
    assertThat(
            BROKERS.basalt("config", "set", "-b", "broker-a", "timerRocksDBEnable=false").status())
        .isZero();
    await()
        .untilAsserted(
            () ->
                assertThat(BROKERS.basalt("status", "-b", "broker-a").output())
                    .contains("Role: master, with no slave\n")
                    .containsPattern("timers +file +running +[\\d,]+ +1 +-\n")
                    .containsPattern("transactions +rocksdb +running +[\\d,]+ +0 +-\n"));
  }
}
