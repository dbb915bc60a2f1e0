package io.basaltmq.compat.mqadmin;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Request;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A command for a feature that we lack fails, and says why. */
@Differs("Stock serves these, or a container does.")
class RefusedIT {
  /** BROKER, NAMESRV and TOPIC stand for the site's addresses and a topic that exists. */
  static final List<String> COMMANDS =
      List.of(
          "updateStaticTopic -c DefaultCluster -t static -qn 2",
          "addBroker -c BROKER -b broker.conf",
          "removeBroker -c BROKER -b DefaultCluster:broker-b:0",
          "getColdDataFlowCtrInfo -b BROKER",
          "updateColdDataFlowCtrGroupConfig -b BROKER -g group -v 1000",
          "removeColdDataFlowCtrGroupConfig -b BROKER -g group",
          "setCommitLogReadAheadMode -b BROKER -m 1",
          "exportPopRecord -b BROKER",
          "resetMasterFlushOffset -b BROKER -o 0",
          "getBrokerLiteInfo -b BROKER");

  /** These print "error" and drop the reason, so the request of each is sent as well. */
  static final Map<String, Integer> TERSE_COMMANDS =
      Map.of(
          "getParentTopicInfo -p TOPIC", RequestCode.GET_PARENT_TOPIC_INFO,
          "getLiteTopicInfo -p TOPIC -l lite", RequestCode.GET_LITE_TOPIC_INFO,
          "getLiteClientInfo -p TOPIC -g group -c client", RequestCode.GET_LITE_CLIENT_INFO,
          "getLiteGroupInfo -p TOPIC -g group", RequestCode.GET_LITE_GROUP_INFO,
          "triggerLiteDispatch -p TOPIC -g group", RequestCode.TRIGGER_LITE_DISPATCH);

  @RegisterExtension final Site site = Site.shared();

  static List<String> commands() {
    return COMMANDS;
  }

  @ParameterizedTest
  @MethodSource("commands")
  @ValueSource(
      strings = {
        "updateTopic -b BROKER -t compacted -a +cleanup.policy=COMPACTION",
        "updateTopic -b BROKER -t priority -a +message.type=PRIORITY",
        "updateTopic -b BROKER -t lite -a +message.type=LITE",
        "updateSubGroup -b BROKER -g lite --attributes +lite.bind.topic=parent",
        "updateBrokerConfig -b BROKER -k enableLmq -v true",
        "updateBrokerConfig -b BROKER -k enableSlaveActingMaster -v true"
      })
  void isNotSupported(String command) {
    Output output = attempt(command);

    assertThat(output.text()).doesNotContain("success");
    assertThat(output.text() + output.errors()).contains("not supported");
  }

  @Test
  void liteTopicCommandsPrintAnError() {
    TERSE_COMMANDS.forEach(
        (command, code) -> {
          assertThat(attempt(command).text()).as(command).contains("error");
          assertThat(
                  site.broker()
                      .call(Request.of(code))
                      .expect(ResponseCode.REQUEST_CODE_NOT_SUPPORTED)
                      .remark())
              .contains("not supported");
        });
  }

  /** The tool itself finds that the topic is not static, which none of ours can be. */
  @Test
  void noTopicCanBeRemapped() {
    assertThat(attempt("remappingStaticTopic -c DefaultCluster -t TOPIC").errors())
        .contains("Mapping info should not be null");
  }

  private Output attempt(String command) {
    String line =
        command
            .replace("BROKER", site.address())
            .replace("NAMESRV", site.cluster().nameServer().address());
    return site.attempt(line.contains("TOPIC") ? line.replace("TOPIC", site.topic(1)) : line);
  }
}
