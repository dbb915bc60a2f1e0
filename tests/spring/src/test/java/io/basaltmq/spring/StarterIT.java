package io.basaltmq.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.basaltmq.harness.Cluster;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.ServerSpec;
import io.basaltmq.spring.Shop.Arrival;
import io.basaltmq.spring.Shop.Order;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** Each topic has one queue, so a message that should not arrive would do so before a later one. */
class StarterIT {
  private static final Product PRODUCT =
      Product.valueOf(System.getProperty("compat.product", "BASALT"));
  private static final String[] QUICK_START = {
    "-Xms64m", "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"
  };

  /** Longer than the client takes to repeat a heartbeat or a rebalance that it has dropped. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Stock's timers fire up to two steps early. */
  private static final int EARLY_MILLIS = PRODUCT == Product.STOCK ? 200 : 0;

  private static final Order TEA = new Order("茶", 2);
  private static final Order RICE = new Order("rice", 500);

  private static Cluster cluster;
  private static ConfigurableApplicationContext shop;
  private static RocketMQTemplate template;

  @BeforeAll
  static void start() throws Exception {
    ServerSpec broker =
        ServerSpec.broker(PRODUCT)
            .with("mappedFileSizeCommitLog", 16 << 20)
            .with("enablePropertyFilter", true);
    if (PRODUCT == Product.STOCK) {
      broker = broker.with("timerPrecisionMs", 100);
    }
    cluster =
        Cluster.start(
            ServerSpec.nameServer(PRODUCT).withJvmFlags(QUICK_START),
            broker.withJvmFlags(QUICK_START));
    createTopics(List.of("orders", "quotes", "reminders", "payments"));
    shop =
        SpringApplication.run(
            Shop.class, "--rocketmq.name-server=" + cluster.nameServer().address());
    template = shop.getBean(RocketMQTemplate.class);
  }

  @AfterAll
  static void stop() {
    try (Cluster servers = cluster;
        ConfigurableApplicationContext application = shop) {
      // Closes whichever started, the application first.
    }
  }

  @Test
  void aListenerGetsTheObjectsSentWithItsTag() {
    template.syncSend("orders:cancelled", RICE);
    template.syncSend("orders:new", TEA);

    awaitOnly(Shop.Packing.class, TEA);
  }

  @Test
  void aListenerSelectsByHeaderInSql() {
    for (Order order : List.of(TEA, RICE)) {
      template.syncSend(
          "quotes",
          MessageBuilder.withPayload(order).setHeader("quantity", order.quantity()).build());
    }

    awaitOnly(Shop.Wholesale.class, RICE);
  }

  @Test
  void aDelayedMessageArrivesWhenItIsDue() {
    long sentAt = System.currentTimeMillis();

    template.syncSendDelayTimeMills("reminders", TEA, 1_000);

    assertThat(awaitOnly(Shop.Reminding.class, TEA).atMillis() - sentAt)
        .isGreaterThanOrEqualTo(1_000 - EARLY_MILLIS);
  }

  @Test
  void onlyACommittedTransactionArrives() {
    template.sendMessageInTransaction("payments", message(RICE), false);
    template.sendMessageInTransaction("payments", message(TEA), true);

    awaitOnly(Shop.Accounting.class, TEA);
  }

  private static Message<Order> message(Order order) {
    return MessageBuilder.withPayload(order).build();
  }

  private static Arrival awaitOnly(Class<? extends Shop.Recorder> listener, Order expected) {
    Queue<Arrival> arrivals = shop.getBean(listener).arrivals;
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> assertThat(arrivals).extracting(Arrival::order).containsExactly(expected));
    return arrivals.element();
  }

  /** A listener that starts before its topic exists finds it only half a minute later. */
  @SuppressWarnings("deprecation") // The starter's client has no other way to make a topic.
  private static void createTopics(List<String> topics) throws MQClientException {
    var admin = new DefaultMQProducer("admin");
    admin.setNamesrvAddr(cluster.nameServer().address());
    admin.start();
    try {
      for (String topic : topics) {
        admin.createTopic("TBW102", topic, 1, null);
      }
      for (String topic : topics) {
        await()
            .atMost(PATIENCE)
            .ignoreException(MQClientException.class)
            .until(() -> admin.fetchPublishMessageQueues(topic).size() == 1);
      }
    } finally {
      admin.shutdown();
    }
  }
}
