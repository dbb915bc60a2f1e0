package io.basaltmq.testkit.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.testkit.EmbeddedBroker;
import io.basaltmq.testkit.EmbeddedBrokerExtension;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExtensionIT {
  @RegisterExtension
  static final EmbeddedBrokerExtension BROKERS =
      new EmbeddedBrokerExtension(Map.of("autoCreateTopicEnable", false));

  private static EmbeddedBroker ofTheClass;

  @BeforeAll
  static void ask(EmbeddedBroker broker) {
    ofTheClass = broker;
  }

  @RepeatedTest(2)
  void theBrokerOfTheClassServesEveryTest(EmbeddedBroker broker) {
    assertThat(broker).isSameAs(ofTheClass);
    broker.createTopic("Orders", 1);
  }
}
