package io.basaltmq.broker.core.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.common.json.Json;
import org.junit.jupiter.api.Test;

class GroupConfigTest {
  @Test
  void aRetryPolicyKeepsItsOwnFieldsAndNothingElse() {
    String policy = "{\"type\":\"CUSTOMIZED\",\"customizedRetryPolicy\":{\"next\":[1,2]}";
    String json = "{\"groupName\":\"g\",\"groupRetryPolicy\":" + policy + ",\"x\":[{},{}]}}";

    GroupConfig group = GroupConfig.read(json.getBytes(UTF_8));

    assertThat(Json.write(group.groupRetryPolicy())).asString(UTF_8).isEqualTo(policy + "}");
    assertThat(group.retryMaxTimes()).isEqualTo(16);
  }
}
