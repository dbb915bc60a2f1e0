package io.basaltmq.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.basaltmq.spring.Shop.Order;
import io.basaltmq.testkit.EmbeddedBroker;
import io.basaltmq.testkit.EmbeddedBrokerExtension;
import java.time.Duration;
import java.util.List;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

@ExtendWith(EmbeddedBrokerExtension.class)
@Tag("slow")
class EmbeddedIT {
  @Test
  void theApplicationSharesItsJvmWithTheBroker(EmbeddedBroker broker) {
    List.of("orders", "quotes", "reminders", "payments")
        .forEach(topic -> broker.createTopic(topic, 1));
    try (ConfigurableApplicationContext shop =
        SpringApplication.run(
            Shop.class,
            "--rocketmq.name-server=" + broker.nameServerAddress(),
            "--rocketmq.producer.group=shop")) {
      var tea = new Order("tea", 2);
      shop.getBean(RocketMQTemplate.class).syncSendDelayTimeSeconds("reminders", tea, 86_400);

      broker.advance(Duration.ofDays(1));

      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(shop.getBean(Shop.Reminding.class).arrivals)
                      .extracting(Shop.Arrival::order)
                      .containsExactly(tea));
    }
  }
}
