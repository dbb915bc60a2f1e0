package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.mqadmin.Output.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.CheckRocksdbCqWriteResult;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.body.ConsumerOffsetSerializeWrapper;
import org.apache.rocketmq.remoting.protocol.body.SubscriptionGroupWrapper;
import org.apache.rocketmq.remoting.protocol.body.TopicConfigSerializeWrapper;
import org.apache.rocketmq.tools.command.MQAdminStartup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ClusterCommandsIT {
  @RegisterExtension final Site site = Site.shared();
  @TempDir Path directory;

  @Test
  void theRealToolListsTheCluster() {
    var builder =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    builder.command().addAll(Specs.QUICK_START);
    builder
        .command()
        .addAll(
            List.of(
                "-Duser.home=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                MQAdminStartup.class.getName()));
    builder
        .command()
        .addAll(Mqadmin.words("clusterList -n {}", site.cluster().nameServer().address()));
    builder.environment().put("ROCKETMQ_HOME", directory.toString());

    try (var tool = ChildProcess.start(builder, directory.resolve("output.txt"))) {
      assertThat(tool.awaitExit()).isZero();

      assertThat(tool.output()).doesNotContain("Exception");
      assertThat(
              new Output(tool.output(), "")
                  .after(Rig.CLUSTER, Rig.BROKER, 0, site.address(), "V5_5_0"))
          .doesNotContain("null")
          .endsWith(" true");
    }
  }

  @Test
  void theBrokersConfigIsChangedAndReadBack() {
    site.mqadmin("updateBrokerConfig -c {} -k transactionCheckMax -v 17", Rig.CLUSTER);

    assertThat(site.mqadmin("getBrokerConfig -b {}", site.address()).lines())
        .contains("transactionCheckMax = 17", "brokerName = " + Rig.BROKER);
  }

  @Test
  void theNameServersConfigIsChangedAndReadBack() {
    Server nameServer = site.cluster().nameServer();

    site.mqadmin("updateNamesrvConfig -n {} -k orderMessageEnable -v true", nameServer.address());

    assertThat(site.mqadmin("getNamesrvConfig -n {}", nameServer.address()).lines())
        .contains("orderMessageEnable = true", "listenPort = " + nameServer.port());
  }

  @Test
  void aKeyAndValueArePutAndDeleted() {
    Request get =
        Request.of(RequestCode.GET_KV_CONFIG).with("namespace", "paint").with("key", "colour");

    site.mqadmin("updateKvConfig -s paint -k colour -v red");
    assertThat(site.nameServer().call(get).ok().field("value")).isEqualTo("red");

    site.mqadmin("deleteKvConfig -s paint -k colour");
    site.nameServer().call(get).expect(ResponseCode.QUERY_NOT_FOUND);
  }

  @Test
  void exportedMetadataHoldsUsersTopicsAndGroupsOnly() throws IOException {
    String topic = site.topic(3);
    String group = site.offlineGroup(topic);

    site.mqadmin("exportMetadata -c {} -f {}", Rig.CLUSTER, directory);

    JSONObject metadata = exported("metadata.json");
    JSONObject topics = metadata.getJSONObject("topicConfigTable");
    assertThat(topics.getJSONObject(topic))
        .containsEntry("writeQueueNums", 3)
        .containsEntry("perm", 6);
    assertThat(topics.keySet()).allMatch(name -> name.startsWith("topic-"));
    assertThat(metadata.getJSONObject("subscriptionGroupTable").getJSONObject(group))
        .containsEntry("retryMaxTimes", 16);
  }

  @Test
  void exportedConfigsDescribeTheCluster() throws IOException {
    site.mqadmin("exportConfigs -c {} -f {}", Rig.CLUSTER, directory);

    JSONObject configs = exported("configs.json");
    assertThat(configs.getJSONObject("clusterScale"))
        .isEqualTo(Map.of("namesrvSize", 1, "masterBrokerSize", 1, "slaveBrokerSize", 0));
    assertThat(configs.getJSONObject("brokerConfigs").getJSONObject(Rig.BROKER))
        .containsEntry("brokerClusterName", Rig.CLUSTER)
        .containsEntry("brokerRole", "ASYNC_MASTER")
        .containsEntry(
            "flushDiskType", Specs.UNDER_TEST == Product.BASALT ? "SYNC_FLUSH" : "ASYNC_FLUSH")
        .containsEntry("fileReservedTime", "72")
        .containsEntry("traceTopicEnable", "true")
        .containsEntry("autoCreateTopicEnable", "true");
  }

  @Test
  void theQueuesInRocksDbAreChecked() {
    var orders = Orders.on(site);

    Output output =
        site.mqadmin(
            "checkRocksdbCqWriteProgress -n {} -c {} -t {}",
            site.cluster().nameServer().address(),
            Rig.CLUSTER,
            orders.topic());

    // The tool prints this for any result but an error.
    assertThat(output.after(Rig.BROKER)).startsWith("check doing");
  }

  @Test
  @Differs("Stock answers that it has begun, and only logs the result.")
  void theCheckOfTheQueuesGivesItsResult() throws Exception {
    var orders = Orders.on(site);

    CheckRocksdbCqWriteResult result =
        site.admin().checkRocksdbCqWriteProgress(site.address(), orders.topic(), 0);

    assertThat(result.getCheckStatus())
        .isEqualTo(CheckRocksdbCqWriteResult.CheckStatus.CHECK_OK.getValue());
    assertThat(result.getCheckResult()).contains("2 queues match");
  }

  @Test
  @Differs("Stock writes into config/, and only what it keeps in RocksDB.")
  void theBrokerExportsItsMetadataInStocksFormat() throws IOException {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 1, 2);

    site.mqadmin("rocksDBConfigToJson -b {}", site.address());

    Path files = site.cluster().broker().storeDirectory().resolve("config/basalt-export");
    var topics =
        TopicConfigSerializeWrapper.decode(
            Files.readAllBytes(files.resolve("topics.json")), TopicConfigSerializeWrapper.class);
    var groups =
        SubscriptionGroupWrapper.decode(
            Files.readAllBytes(files.resolve("subscriptionGroup.json")),
            SubscriptionGroupWrapper.class);
    var offsets =
        ConsumerOffsetSerializeWrapper.decode(
            Files.readAllBytes(files.resolve("consumerOffset.json")),
            ConsumerOffsetSerializeWrapper.class);
    assertThat(topics.getTopicConfigTable().get(orders.topic()).getReadQueueNums()).isEqualTo(2);
    assertThat(groups.getSubscriptionGroupTable().get(group).getRetryMaxTimes()).isEqualTo(16);
    assertThat(offsets.getOffsetTable().get(orders.topic() + "@" + group))
        .isEqualTo(Map.of(0, 1L, 1, 2L));
  }

  @Test
  void aLoneMasterHasNoSlaves() {
    MessageExt last = Orders.on(site).messages().get(4);

    Output status = site.mqadmin("haStatus -b {}", site.address());

    assertThat(status.lines())
        .contains(row("#MasterAddr", site.address()), "#SlaveNum 0", "#InSyncSlaveNum 0");
    assertThat(Long.parseLong(status.after("#MasterCommitLogMaxOffset")))
        .isGreaterThan(last.getCommitLogOffset());
  }

  private JSONObject exported(String file) throws IOException {
    return JSON.parseObject(Files.readString(directory.resolve(file)));
  }
}
