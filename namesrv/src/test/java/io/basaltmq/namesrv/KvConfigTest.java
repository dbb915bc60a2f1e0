package io.basaltmq.namesrv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.common.lifecycle.StartupException;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class KvConfigTest extends Fixture {
  @Test
  void changesSurviveARestartInRocketMqsFormat() {
    start();
    ok(put("n", "kept", "a \"é\""));
    ok(put("n", "gone", "b"));
    ok(ask(RequestCode.DELETE_KV, "namespace", "n", "key", "gone"));

    start();

    assertThat(get("n", "kept").fields()).containsEntry("value", "a \"é\"");
    assertThat(get("n", "gone").code()).isEqualTo(ResponseCode.QUERY_NOT_FOUND);
    assertThat(text(ask(RequestCode.KV_LIST, "namespace", "n")))
        .isEqualTo("{\"table\":{\"kept\":\"a \\\"é\\\"\"}}");
    assertThat(ask(RequestCode.KV_LIST, "namespace", "other").code())
        .isEqualTo(ResponseCode.QUERY_NOT_FOUND);
    assertThat(kvFile()).content().startsWith("{\"configTable\":{\"n\":{\"kept\":");
  }

  @Test
  void orderConfigReachesBrokersAndIfEnabledRoutes() {
    start();
    ok(put("ORDER_TOPIC_CONFIG", "T", "a:4"));
    assertThat(text(new Peer("a", 0, "m:1").register(topic("T"), topic("U"))))
        .isEqualTo("{\"table\":{\"T\":\"a:4\"}}");
    assertThat(route("T").orderTopicConf()).isNull();

    start("orderMessageEnable=true", "returnOrderTopicConfigToBroker=false");
    assertThat(text(new Peer("a", 0, "m:1").register(topic("T"), topic("U")))).isEmpty();
    assertThat(route("T").orderTopicConf()).isEqualTo("a:4");
    assertThat(route("U").orderTopicConf()).isNull();
  }

  @Test
  void aChangeThatCannotBeSavedIsRefusedAndNotSeen() throws IOException {
    start();
    Files.createFile(kvFile().getParent());
    assertThat(put("n", "k", "v").code()).isEqualTo(ResponseCode.SYSTEM_ERROR);
    assertThat(get("n", "k").code()).isEqualTo(ResponseCode.QUERY_NOT_FOUND);
  }

  @Test
  void aFullConfigTakesNoMoreButCanShrink() throws IOException {
    write("{\"configTable\":{\"n\":{\"big\":\"" + "x".repeat(8 << 20) + "\"}}}");
    start();
    assertThat(put("n", "k", "v").remark()).contains("full");
    ok(ask(RequestCode.DELETE_KV, "namespace", "n", "key", "big"));
    ok(put("n", "k", "v"));
  }

  @Test
  void aDamagedFileStopsTheStart() throws IOException {
    write("{\"configTable\":{\"n\":");
    assertThatThrownBy(this::start)
        .isInstanceOf(StartupException.class)
        .hasMessageContaining(kvFile().toString());
  }

  private void write(String json) throws IOException {
    Files.createDirectories(kvFile().getParent());
    Files.writeString(kvFile(), json);
  }

  private Command put(String namespace, String key, String value) {
    return ask(RequestCode.PUT_KV, "namespace", namespace, "key", key, "value", value);
  }

  private Command get(String namespace, String key) {
    return ask(RequestCode.GET_KV, "namespace", namespace, "key", key);
  }
}
