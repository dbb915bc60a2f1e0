package io.basaltmq.remoting.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.common.json.Json;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.MessageQueue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WireJsonTest {
  enum Model {
    BROADCASTING,
    CLUSTERING
  }

  record Sample(
      String name,
      int count,
      @Nullable Long limit,
      boolean on,
      List<Integer> codes,
      Map<Long, String> addresses,
      @Nullable Model model) {}

  record Offsets(Map<MessageQueue, Long> offsetTable) {}

  private static <T> T read(String json, Class<T> type) {
    return WireJson.read(json.getBytes(UTF_8), type);
  }

  private static String write(Object value) {
    return new String(WireJson.write(value), UTF_8);
  }

  @Test
  void numberKeysAreBareUnlessStandardJsonIsAskedFor() {
    var sample = new Sample("n", 1, null, false, List.of(), Map.of(0L, "h:1"), null);
    assertThat(write(sample))
        .isEqualTo(
            "{\"name\":\"n\",\"count\":1,\"on\":false,\"codes\":[],\"addresses\":{0:\"h:1\"}}");
    assertThat(new String(Json.write(sample), UTF_8)).contains("{\"0\":\"h:1\"}");
    assertThat(WireJson.read(WireJson.write(sample), Sample.class)).isEqualTo(sample);
    assertThat(WireJson.read(Json.write(sample), Sample.class)).isEqualTo(sample);
  }

  @Test
  void queueKeysAreObjectsInBothDirections() {
    var offsets = new Offsets(Map.of(new MessageQueue("b", 1, "T"), 5L));
    String dialect = "{\"offsetTable\":{{\"brokerName\":\"b\",\"queueId\":1,\"topic\":\"T\"}:5}}";
    assertThat(write(offsets)).isEqualTo(dialect);
    assertThat(read(dialect, Offsets.class)).isEqualTo(offsets);
  }

  @Test
  void awkwardTextInKeysAndValuesSurvives() {
    var table = new LinkedHashMap<MessageQueue, Long>();
    table.put(new MessageQueue("b\"},{\\", 0, "ÿ\n主题"), 1L);
    table.put(new MessageQueue("{{", 1, "\":"), 2L);
    assertThat(WireJson.read(WireJson.write(new Offsets(table)), Offsets.class).offsetTable())
        .isEqualTo(table);
    assertThat(write(Map.of("0", "ÿ{{1}:2}"))).isEqualTo("{\"0\":\"ÿ{{1}:2}\"}");
  }

  @Test
  void readsAsLenientlyAsRocketMq() {
    assertThat(
            read(
                "{ \"name\":\"n\", \"count\":\"7\", \"codes\":[\"12\",null,3], \"model\":\"clustering\", \"new\":[{},{\"a\":1}]}",
                Sample.class))
        .isEqualTo(new Sample("n", 7, null, false, List.of(12, 3), Map.of(), Model.CLUSTERING));
    assertThat(read("{\"name\":\"n\",\"count\":1,\"model\":0,\"codes\":null}", Sample.class))
        .isEqualTo(new Sample("n", 1, null, false, List.of(), Map.of(), Model.BROADCASTING));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"count\":1} | the body field \"name\" is missing",
        "{\"name\":null,\"count\":1} | the body field \"name\" is missing",
        "{\"name\":\"n\"} | the body field \"count\" is missing",
        "{\"name\":\"n\",\"count\":\"x\"} | the body field \"count\" is unreadable",
        "{\"name\":\"n | unreadable",
        "{{{{ | unreadable",
        "null | the body is missing",
        "'' | the body is missing"
      })
  void badBodiesAreRefusedByName(String json, String message) {
    assertThatThrownBy(() -> read(json, Sample.class))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }

  @Test
  void headersConvertThroughStrings() {
    record Head(String topic, long offset, boolean order, @Nullable Integer limit) {}
    Command command = Command.of(1).withHeader(new Head("T", 9, true, null));
    assertThat(command.fields()).isEqualTo(Map.of("topic", "T", "offset", "9", "order", "true"));
    assertThat(command.header(Head.class)).isEqualTo(new Head("T", 9, true, null));
    assertThatThrownBy(() -> Command.of(1).withHeader(Map.of("topic", "T")).header(Head.class))
        .hasMessage("the header field \"offset\" is missing");
    assertThatThrownBy(
            () -> Command.of(1).withHeader(Map.of("topic", "T", "offset", "")).header(Head.class))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("\"offset\"");
  }
}
