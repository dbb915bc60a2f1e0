package io.basaltmq.compat.mqadmin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.body.KVTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What rocketmq-exporter and the dashboard read. The exporter drops a broker for one bad key. */
class ExporterIT {
  private static final Splitter WORDS = Splitter.onPattern("\\s+").omitEmptyStrings();
  private static final String SIZE = "\\d+(\\.\\d)? ([KMGTPE]i)?B";

  private static final String WHOLE_NUMBERS =
      """
      bootTimestamp commitLogMaxOffset commitLogMinOffset dispatchBehindBytes
      dispatchMaxBuffer earliestMessageTimeStamp getMessageEntireTimeMax msgGetTotalTodayMorning
      msgGetTotalTodayNow msgGetTotalYesterdayMorning msgPutTotalTodayMorning msgPutTotalTodayNow
      msgPutTotalYesterdayMorning pageCacheLockTimeMills pullThreadPoolQueueCapacity
      pullThreadPoolQueueHeadWaitTimeMills pullThreadPoolQueueSize putMessageEntireTimeMax
      putMessageSizeTotal putMessageTimesTotal queryThreadPoolQueueCapacity
      queryThreadPoolQueueHeadWaitTimeMills queryThreadPoolQueueSize remainTransientStoreBufferNumbs
      sendThreadPoolQueueCapacity sendThreadPoolQueueHeadWaitTimeMills sendThreadPoolQueueSize
      startAcceptSendRequestTimeStamp
      """;

  private static final String FRACTIONS =
      "commitLogDiskRatio consumeQueueDiskRatio putLatency99 putLatency999 putMessageAverageSize";

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void everyKeyIsThereInTheFormThatIsParsed() {
    rig.broker().send(rig.queue(), "one");

    Map<String, String> table = runtimeStats();

    assertThat(WORDS.split(WHOLE_NUMBERS))
        .allSatisfy(key -> assertThat(table.get(key)).as(key).matches("-?\\d+"));
    assertThat(WORDS.split(FRACTIONS))
        .allSatisfy(key -> assertThat(table.get(key)).as(key).matches("-?[\\d.E-]+"));
    assertThat(table)
        .containsKeys("runtime", "brokerVersionDesc", "putMessageDistributeTime")
        .containsKeys("putTps", "getFoundTps", "getMissTps", "getTotalTps", "getTransferredTps");
    assertThat(table.get("remainHowManyDataToFlush")).matches(SIZE);
    assertThat(table.get("commitLogDirCapacity"))
        .matches("Total : %1$s, Free : %1$s\\.".formatted(SIZE));
  }

  @Test
  @Differs("Stock has no distribution in its first minute, and has dropped two keys.")
  void theKeysOfOlderExportersAreThereFromTheStart() {
    Map<String, String> table = runtimeStats();

    assertThat(table).containsKey("getTransferedTps").containsEntry("brokerVersion", "513");
    assertThat(table.get("putMessageDistributeTime").replaceAll("]:\\d+", "]"))
        .isEqualTo(
            "[<=0ms] [0~10ms] [10~50ms] [50~100ms] [100~200ms] [200~500ms] [500ms~1s] [1~2s] [2~3s] [3~4s] [4~5s] [5~10s] [10s~] ");
  }

  @Test
  @Differs("Stock's sums are 0 until it has taken two samples, ten seconds apart.")
  void sendBacksAreCountedByTopicAndGroup() {
    MessageQueue queue = rig.queue();
    String group = Names.unique("group");
    rig.broker().call(new Heartbeat("member", group, queue.getTopic()).full()).ok();
    long offset = rig.broker().call(Requests.send(queue, "fails")).ok().logOffset();

    for (int level : new int[] {1, 3, -1}) {
      rig.broker()
          .call(
              Request.of(RequestCode.CONSUMER_SEND_MSG_BACK)
                  .with("group", group)
                  .with("offset", offset)
                  .with("delayLevel", level))
          .ok();
    }

    Frame reply =
        rig.broker()
            .call(
                Request.of(RequestCode.VIEW_BROKER_STATS_DATA)
                    .with("statsName", "SNDBCK_PUT_NUMS")
                    .with("statsKey", queue.getTopic() + "@" + group));
    assertThat(reply.ok().json().getJSONObject("statsMinute").getLong("sum")).isEqualTo(3);
  }

  private Map<String, String> runtimeStats() {
    Frame reply = rig.broker().call(Request.of(RequestCode.GET_BROKER_RUNTIME_INFO)).ok();
    return KVTable.decode(reply.body(), KVTable.class).getTable();
  }
}
