package io.basaltmq.namesrv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.namesrv.protocol.RegisterBrokerHeader;
import io.basaltmq.namesrv.protocol.TopicRoute;
import io.basaltmq.namesrv.protocol.TopicRoute.Queues;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RegistrationBodiesTest extends Fixture {
  private static final String VERSION = "{\"counter\":3,\"timestamp\":9}";
  private static final String MAPPING =
      "{\"bname\":\"a\",\"currIdMap\":{5:0},\"epoch\":2,\"topic\":\"T\",\"totalQueues\":8}";

  private Peer broker;

  @BeforeEach
  void startServer() {
    start();
    broker = new Peer("a", 0, "m:1");
  }

  @Test
  void readsTheCompressedFormOfVersion4() throws IOException {
    byte[] body = deflated(VERSION, 2, "T 8 4 6 SINGLE_TAG", "U 1 1 4 MULTI_TAG", "[\"f:1\"]");
    ok(broker.with("compressed", true).register(body));

    assertThat(route("T").queueDatas()).containsExactly(new Queues("a", 6, 8, 0, 4));
    assertThat(route("T").filterServerTable()).isEqualTo(Map.of("m:1", List.of("f:1")));
  }

  @Test
  void readsTheCompressedFormOfVersion5WhichTheHeaderDoesNotAnnounce() throws IOException {
    byte[] body =
        deflated(
            VERSION,
            2,
            "T 8 4 6 SINGLE_TAG {\"note\":\"1 2 3 X\"}",
            "my cluster 1 1 7 SINGLE_TAG {}",
            "[]",
            1,
            MAPPING);
    ok(broker.with("bodyCrc32", RegisterBrokerHeader.checksumOf(body)).register(body));

    TopicRoute route = route("T");
    assertThat(route.topicQueueMappingByBroker().get("a").currIdMap()).isEqualTo(Map.of(5, 0));
    assertThat(allTopics()).containsExactlyInAnyOrder("T", "my cluster");
  }

  @Test
  void aDamagedBodyIsRefusedWithItsCause() throws IOException {
    assertThat(broker.register("{".getBytes(UTF_8)).remark()).contains("unreadable");
    broker.with("compressed", true);
    assertThat(broker.register("{}".getBytes(UTF_8)).remark()).contains("no zlib stream");
    assertThat(broker.register(deflated(VERSION)).remark()).contains("cut short");
    assertThat(broker.register(deflated(VERSION, Integer.MAX_VALUE)).remark())
        .contains("cut short");
    assertThat(broker.register(deflated(VERSION, 1, "T x")).remark()).contains("\"T x\"");
    assertThat(broker.register(deflated(" ".repeat(17 << 20))).remark()).contains("inflates to");
    assertThat(broker.with("bodyCrc32", 1).register(topic("T"), topic("U")).remark())
        .contains("bodyCrc32");
    assertThat(allTopics()).isEmpty();
  }

  /** A number is written as a count, and a string with its length. */
  private static byte[] deflated(Object... parts) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(new DeflaterOutputStream(bytes))) {
      for (Object part : parts) {
        if (part instanceof Integer count) {
          out.writeInt(count);
        } else {
          byte[] text = part.toString().getBytes(UTF_8);
          out.writeInt(text.length);
          out.write(text);
        }
      }
    }
    return bytes.toByteArray();
  }
}
