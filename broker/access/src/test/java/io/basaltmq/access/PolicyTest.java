package io.basaltmq.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.basaltmq.common.config.ValueType;
import io.basaltmq.common.refusal.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class PolicyTest {
  /**
   * Rules are {@code tier resource action decision [source]}, and all are asked for Pub on
   * Topic:orders from 10.1.2.3.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      true  | Custom Topic:orders Pub Allow
      false | Custom Topic:order Pub Allow
      false | Custom Group:orders Pub Allow
      false | Custom Topic:orders Sub Allow
      true  | Custom Topic:ord* All Allow
      true  | Custom * Pub Allow
      true  | Custom * All Deny; Custom Topic:* Pub Allow
      true  | Custom Topic:* All Deny; Custom Topic:o* Pub Allow
      false | Custom Topic:o* Pub Allow; Custom Topic:or* Pub Deny
      true  | Custom Topic:orders* Pub Deny; Custom Topic:orders Pub Allow
      false | Custom Topic:orders Pub Allow; Custom Topic:orders All Deny
      true  | Custom Topic:orders Sub Deny; Default Topic:* Pub Allow
      false | Default Topic:orders Pub Allow; Custom * Pub Deny
      true  | Custom Topic:orders Pub Allow 10.1.2.3
      true  | Custom Topic:orders Pub Allow 10.1.2.2/31
      false | Custom Topic:orders Pub Allow 10.1.2.0/31
      true  | Custom Topic:orders Pub Allow 0.0.0.0/0
      false | Custom Topic:orders Pub Allow ::/0
      true  | Custom Topic:orders Pub Deny 10.2.0.0/16; Custom Topic:* Pub Allow
      """)
  void theClosestRuleDecides(boolean allowed, String rules) {
    Policy stored =
        User.decode("ann", User.administrator("ann", "secret").with(policy(rules)).encode())
            .policy();

    assertThat(
            stored.allows(
                new Need(Resource.parse("Topic:orders"), List.of(Action.PUB)),
                InetAddresses.forString("10.1.2.3")))
        .isEqualTo(allowed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Custom orders Pub Deny",
        "Custom Topic: Pub Deny",
        "Custom Queue:a Pub Deny",
        "Custom * Publish Deny",
        "Custom * Pub Never",
        "Other * Pub Deny",
        "Custom * Pub Deny localhost",
        "Custom * Pub Deny 10.0.0.0/33"
      })
  void aRuleThatIsNotUnderstoodIsRefused(String rule) {
    assertThatThrownBy(() -> policy(rule)).isInstanceOf(Refusal.class);
  }

  public static Policy policy(String rules) {
    return new PolicyForm(null, ValueType.items(rules).map(PolicyTest::part).toList()).toPolicy();
  }

  private static PolicyForm.Part part(String rule) {
    List<String> words = Splitter.on(' ').splitToList(rule);
    return new PolicyForm.Part(
        words.get(0),
        List.of(
            new PolicyForm.Entry(
                words.get(1),
                List.of(words.get(2)),
                words.subList(4, words.size()),
                words.get(3))));
  }

  @Test
  void aStarBeforeTheEndOfANewRuleIsRefused() {
    formFor("Topic:orders*").requireStarsLast();
    formFor("*").requireStarsLast();
    for (String resource : List.of("Topic:*orders*", "Topic:*-prod")) {
      assertThatThrownBy(formFor(resource)::requireStarsLast).hasMessageContaining(resource);
    }
  }

  private static PolicyForm formFor(String resource) {
    var entry = new PolicyForm.Entry(resource, List.of("Pub"), List.of(), "Allow");
    return new PolicyForm("User:ann", List.of(new PolicyForm.Part(null, List.of(entry))));
  }
}
