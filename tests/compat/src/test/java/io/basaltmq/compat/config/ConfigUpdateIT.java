package io.basaltmq.compat.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Admins;
import io.basaltmq.compat.support.Configs;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Properties;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What an update may change, what its reply says, and where it is kept. */
@Tag("slow")
class ConfigUpdateIT {
  private static final String OPERATORS_LINES =
      """
      # Kept for three days.
      fileReservedTime = 72 # as agreed

      ! The other kind of comment.
      defaultTopicQueueNums=8
      """;

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void rocketMqsAdminClientUpdatesBothServersForGood() throws Exception {
    Server nameServer = rig.start(Specs.nameServer(Specs.UNDER_TEST));
    Server broker = rig.start(Specs.broker(), nameServer);
    DefaultMQAdminExt admin = Admins.start(rig, nameServer);
    List<String> nameServers = List.of(nameServer.address());

    admin.updateBrokerConfig(broker.address(), MixAll.string2Properties("fileReservedTime=48"));
    admin.updateNameServerConfig(MixAll.string2Properties("enableAllTopicList=false"), nameServers);

    assertThat(admin.getBrokerConfig(broker.address())).containsEntry("fileReservedTime", "48");
    assertThat(admin.getNameServerConfig(nameServers).get(nameServer.address()))
        .containsEntry("enableAllTopicList", "false");
    rig.connect(nameServer)
        .call(Request.of(RequestCode.GET_ALL_TOPIC_LIST_FROM_NAMESERVER))
        .expect(ResponseCode.SYSTEM_ERROR);
    assertThat(broker.configFile()).content().contains("fileReservedTime=48");
    assertThat(nameServer.configFile()).content().contains("enableAllTopicList=false");
  }

  @Test
  @Differs("Stock applies what it can of an update, and shows its paths and credentials.")
  void aBrokerRefusesAnUpdateWholeAndNamesTheKey() throws IOException {
    Server server =
        rig.start(
            Specs.broker()
                .with("configBlackList", "deleteWhen")
                .with("initAuthenticationUser", "{\"username\":\"root\",\"password\":\"hush\"}"));
    Configs config = Configs.ofBroker(rig.connect(server));

    assertRefusedWhole(
        server,
        config,
        "fileReservedTime=1",
        ResponseCode.INVALID_PARAMETER,
        "maxMessageSize=large",
        "brokerPermission=8",
        "flushDiskType=SOMETIMES",
        "timerRocksDBEnable=perhaps",
        "messageDelayLevel=1s 2x",
        "noSuchKey=1",
        "enableLmq=true");
    String path = server.home().resolve("elsewhere").toString();
    assertRefusedWhole(
        server,
        config,
        "fileReservedTime=1",
        ResponseCode.NO_PERMISSION,
        "storePathRootDir=" + path,
        "storePathCommitLog=" + path,
        "brokerConfigPath=" + path,
        "rocketmqHome=" + path,
        "messageStorePlugIn=a.Class",
        "aclEnable=true",
        "authenticationEnabled=false",
        "initAuthenticationUser=other",
        "innerClientAuthenticationCredentials=other",
        "configBlackList=",
        "deleteWhen=05");

    assertThat(config.read().toString())
        .doesNotContain(server.home().toString(), "hush", "storePath");
  }

  @Test
  @Differs("Stock applies what it can of an update, and shows its paths.")
  void aNameServerRefusesAnUpdateWholeAndKeepsAGoodOne() throws IOException {
    Server server = rig.start(Specs.nameServer(Specs.UNDER_TEST));
    server.keepConfig();
    Configs config = Configs.ofNameServer(rig.connect(server));
    String path = server.home().resolve("elsewhere").toString();

    assertRefusedWhole(
        server,
        config,
        "orderMessageEnable=true",
        ResponseCode.INVALID_PARAMETER,
        "enableTopicList=perhaps",
        "noSuchKey=1");
    assertRefusedWhole(
        server,
        config,
        "orderMessageEnable=true",
        ResponseCode.NO_PERMISSION,
        "kvConfigPath=" + path,
        "configStorePath=" + path,
        "rocketmqHome=" + path,
        "configBlackList=");
    assertThat(config.read().toString()).doesNotContain(server.home().toString(), "Path");

    assertThat(config.update("orderMessageEnable=true", "waitSecondsForService=7").ok().remark())
        .contains("after a restart: waitSecondsForService")
        .doesNotContain("orderMessageEnable");
    assertThat(config.read())
        .containsEntry("orderMessageEnable", "true")
        .containsEntry("waitSecondsForService", "45");
    server.kill();
    server.start();
    assertThat(Configs.ofNameServer(rig.connect(server)).read())
        .containsEntry("orderMessageEnable", "true")
        .containsEntry("waitSecondsForService", "7");
  }

  @Test
  @Differs("Stock rewrites the whole file, says nothing, and loses what it cannot write there.")
  void anUpdateIsSavedInTheFileOrElseInTheStore() throws IOException {
    Server server = rig.prepare(Specs.broker());
    server.keepConfig();
    Path file = server.configFile();
    String original = OPERATORS_LINES + Files.readString(file);
    Files.writeString(file, original);
    server.start();
    Configs config = Configs.ofBroker(rig.connect(server));

    Frame reply =
        config.update("fileReservedTime=48", "regionId=north", "sendMessageThreadPoolNums=3").ok();

    assertThat(reply.remark())
        .contains("after a restart: regionId")
        .containsPattern("ignored.*: sendMessageThreadPoolNums")
        .doesNotContain("fileReservedTime");
    assertThat(config.read())
        .containsEntry("fileReservedTime", "48")
        .containsEntry("regionId", "DefaultRegion");
    String edited =
        original.replace("= 72 #", "= 48 #") + "regionId=north\nsendMessageThreadPoolNums=3\n";
    assertThat(Files.readString(file)).isEqualTo(edited);
    Path overrides = server.storeDirectory().resolve("config/basalt-overrides.conf");
    assertThat(overrides).doesNotExist();

    Files.delete(file);
    config.update("transactionCheckMax=3").ok();
    assertThat(file).doesNotExist();

    Files.writeString(file, edited);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
    config.update("defaultTopicQueueNums=5", "maxMsgsNumBatch=9").ok();
    assertThat(Files.readString(file)).isEqualTo(edited);
    assertThat(overrides).content().contains("maxMsgsNumBatch", "transactionCheckMax");

    server.kill();
    Files.delete(file);
    Files.writeString(file, edited + "maxMsgsNumBatch=11\n");
    server.start();
    assertThat(Configs.ofBroker(rig.connect(server)).read())
        .containsEntry("fileReservedTime", "48")
        .containsEntry("regionId", "north")
        .containsEntry("defaultTopicQueueNums", "5")
        .containsEntry("transactionCheckMax", "3")
        .as("the operator's later edit wins")
        .containsEntry("maxMsgsNumBatch", "11");
  }

  /** Sends each bad line after the good one, which must then be neither in force nor saved. */
  private static void assertRefusedWhole(
      Server server, Configs config, String good, int code, String... badLines) throws IOException {
    Properties inForce = config.read();
    String saved = Files.readString(server.configFile());
    for (String bad : badLines) {
      assertThat(config.update(good, bad).expect(code).remark())
          .contains(bad.substring(0, bad.indexOf('=')));
      assertThat(config.read()).as("after %s", bad).isEqualTo(inForce);
      assertThat(Files.readString(server.configFile())).as("after %s", bad).isEqualTo(saved);
    }
  }
}
