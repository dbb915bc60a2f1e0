package io.basaltmq.namesrv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.ResponseCode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RouteMemoryTest extends Fixture {
  private static final String FULL = "the limit is 1 MiB for routes (basaltMaxRouteMegabytes)";

  private static TopicConfig[] numbered(int count) {
    return IntStream.range(0, count).mapToObj(i -> topic("topic-" + i)).toArray(TopicConfig[]::new);
  }

  @Test
  void aFullServerKeepsItsRoutesTakesBrokersAndSaysWhatItLeftOut() {
    start("basaltMaxRouteMegabytes=1");
    Peer early = new Peer("a", 0, "a:1").joined();
    Peer large = new Peer("b", 0, "b:1");

    assertThat(ok(large.register(numbered(8000))).remark()).contains("topics of b", FULL);
    int held = allTopics().size();
    assertThat(held).isBetween(5000, 7000);

    assertThat(ok(early.atVersion(2, 0).register(topic("T").withPermission(4))).remark()).isEmpty();
    assertThat(permission("T")).isEqualTo(4);
    new Peer("a", 1, "a:2").joined();
    assertThat(addresses("T")).hasSize(2);
    assertThat(ok(early.register(topic("late"))).remark()).contains(FULL);

    large.disconnect();
    await().until(() -> allTopics().size() == 2);
    ok(new Peer("b", 0, "b:1").register(numbered(8000)));
    assertThat(allTopics().size()).as("all of its memory came back").isBetween(held - 10, held);
  }

  @Test
  void brokersAloneCannotFillTheHeap() {
    start("basaltMaxRouteMegabytes=1");
    Peer peer = new Peer("a", 0, "a:1").with("haServerAddr", "h".repeat(100_000));

    List<Command> replies =
        IntStream.range(0, 8).mapToObj(i -> peer.with("brokerName", "b" + i).register()).toList();

    assertThat(replies).filteredOn(reply -> reply.code() == ResponseCode.SUCCESS).hasSize(5);
    assertThat(replies.get(7).remark()).contains("the broker b7", FULL);
  }

  @Test
  void aBodyOfTinyValuesIsRefusedUnparsed() {
    start();
    byte[] body = ("{\"filterServerList\":[" + "1,".repeat(2_000_000) + "1]}").getBytes(UTF_8);

    assertThat(new Peer("a", 0, "a:1").register(body).remark()).contains("may hold 1048576");
  }
}
