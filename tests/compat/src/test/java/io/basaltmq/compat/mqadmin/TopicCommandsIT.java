package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.mqadmin.Output.row;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.UtilAll;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TopicCommandsIT {
  @RegisterExtension final Site site = Site.shared();

  @Test
  void aTopicIsCreatedListedAndDeleted() {
    String topic = Names.unique("topic");

    Output created =
        site.mqadmin("updateTopic -c {} -t {} -r 3 -w 2 -a +message.type=FIFO", Rig.CLUSTER, topic);

    assertThat(created.after("create topic to")).isEqualTo(site.address() + " success.");
    assertThat(config(topic).getJSONObject("attributes")).containsEntry("message.type", "FIFO");
    site.nameServer().awaitRoute(topic);
    assertThat(site.mqadmin("topicRoute -l -t {}", topic).lines())
        .contains(row(Rig.CLUSTER, Rig.BROKER, "{0=" + site.address() + "}", 3, 2, 6));
    assertThat(site.mqadmin("topicList").lines()).contains(topic);
    assertThat(site.mqadmin("topicClusterList -t {}", topic).lines()).containsExactly(Rig.CLUSTER);

    assertThat(site.mqadmin("deleteTopic -c {} -t {}", Rig.CLUSTER, topic).lines())
        .hasSize(2)
        .allMatch(line -> line.endsWith("success."));

    site.broker()
        .call(Request.of(RequestCode.GET_TOPIC_CONFIG).with("topic", topic))
        .expect(ResponseCode.TOPIC_NOT_EXIST);
  }

  @Test
  void aListOfTopicsIsCreatedFromAFile(@TempDir Path directory) throws IOException {
    var plain = new TopicConfig(Names.unique("topic"), 3, 3, 6);
    var special = new TopicConfig(Names.unique("topic"), 2, 1, 4);
    special.setAttributes(Map.of("+message.type", "DELAY"));
    Path file =
        Files.writeString(
            directory.resolve("topics.json"), JSON.toJSONString(List.of(plain, special)));

    assertThat(site.mqadmin("updateTopicList -b {} -f {}", site.address(), file).text())
        .contains("success");

    assertThat(config(plain.getTopicName())).containsEntry("writeQueueNums", 3);
    assertThat(config(special.getTopicName()))
        .containsEntry("readQueueNums", 2)
        .containsEntry("writeQueueNums", 1)
        .containsEntry("perm", 4)
        .containsEntry("attributes", Map.of("message.type", "DELAY"));
    site.nameServer().awaitRoute(special.getTopicName());
  }

  @Test
  void aChangedPermissionReachesTheRoute() {
    String topic = site.topic(2);

    Output output = site.mqadmin("updateTopicPerm -b {} -t {} -p 4", site.address(), topic);

    assertThat(output.after("update topic perm")).startsWith("from 6 to 4");
    eventually(() -> assertThat(site.nameServer().route(topic).text()).contains("\"perm\":4"));
  }

  @Test
  void theStatusShowsEachQueuesOffsetsAndLastMessage() {
    var orders = Orders.on(site);

    assertThat(site.mqadmin("topicStatus -t {}", orders.topic()).lines())
        .contains(
            row(Rig.BROKER, 0, 0, 3, UtilAll.timeMillisToHumanString2(orders.storedAt(2))),
            row(Rig.BROKER, 1, 0, 2, UtilAll.timeMillisToHumanString2(orders.storedAt(4))));
  }

  @Test
  void theListByClusterNamesEachTopicsGroups() {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 1, 1);

    assertThat(site.mqadmin("topicList -c").after(Rig.CLUSTER, orders.topic())).isEqualTo(group);
  }

  @Test
  void anAllocationIsWorkedOutFromTheRoute() {
    JSONObject shares =
        JSON.parseObject(site.mqadmin("allocateMQ -t {} -i one,two", site.topic(5)).text())
            .getJSONObject("result");

    assertThat(shares.getJSONArray("one")).hasSize(3);
    assertThat(shares.getJSONArray("two")).hasSize(2);
  }

  @Test
  void theOrderConfigIsPutReadAndDeleted() {
    String topic = Names.unique("topic");

    site.mqadmin("updateOrderConf -t {} -m put -v broker-a:4", topic);
    assertThat(site.mqadmin("updateOrderConf -t {} -m get", topic).text())
        .contains("orderConf=[broker-a:4]");

    site.mqadmin("updateOrderConf -t {} -m delete", topic);
    assertThat(site.attempt("updateOrderConf -t {} -m get", topic).errors())
        .contains("CODE: " + ResponseCode.QUERY_NOT_FOUND);
  }

  @Test
  void aQueuesEntriesAreDumped() {
    var orders = Orders.on(site);
    MessageExt second = orders.messages().get(1);

    Output output = site.mqadmin("queryCq -t {} -q 0 -i 1 -c 1", orders.topic());

    assertThat(output.lines()).contains("max: 3, min: 0", "idx: 1").doesNotContain("idx: 2");
    assertThat(output.text())
        .contains(
            "physicOffset=" + second.getCommitLogOffset() + ",",
            "physicSize=" + second.getStoreSize() + ",",
            "tagsCode=" + "odd".hashCode() + ",");
  }

  private JSONObject config(String topic) {
    return site.broker()
        .call(Request.of(RequestCode.GET_TOPIC_CONFIG).with("topic", topic))
        .ok()
        .json();
  }
}
