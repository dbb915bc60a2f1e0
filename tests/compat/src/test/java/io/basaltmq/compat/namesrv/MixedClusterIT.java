package io.basaltmq.compat.namesrv;

import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Messages.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Clients;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.NameServerApi;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real brokers and name servers of both products together, as during a migration. */
@Tag("slow")
class MixedClusterIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aBrokerRegistersWithEveryNameServerThatIsUpAndLeavesThemOnStopping() throws Exception {
    Server down = rig.prepare(Specs.nameServer(Specs.UNDER_TEST));
    Server stock = rig.start(Specs.nameServer(Product.STOCK));
    List<Server> up = List.of(stock, rig.sideNameServer());
    Server broker = rig.start(Specs.broker(), down, stock, rig.sideNameServer());

    String topic = rig.broker(broker).createTopic(2);

    for (Server nameServer : up) {
      assertThat(rig.nameServer(nameServer).awaitRoute(topic).text()).contains(broker.address());
    }
    sendAndConsume(stock, topic);

    broker.stop();
    up.forEach(nameServer -> rig.nameServer(nameServer).awaitNoRoute(topic));
  }

  @Test
  void aStockBrokerIsRoutedToUntilItIsKilled() throws Exception {
    Server broker = rig.start(Specs.broker(Product.STOCK));
    NameServerApi nameServer = rig.nameServer(rig.sideNameServer());
    String topic = rig.broker(broker).createTopic(2);
    nameServer.awaitRoute(topic);

    sendAndConsume(rig.sideNameServer(), topic);

    broker.kill();
    nameServer.awaitNoRoute(topic);
  }

  private void sendAndConsume(Server nameServer, String topic) throws Exception {
    Clients clients = rig.clients(nameServer);
    DefaultMQProducer producer = clients.producer();
    for (String body : numbered("m", 10)) {
      producer.send(message(topic, body));
    }
    Inbox inbox = new Inbox();
    DefaultMQPushConsumer consumer = clients.pushConsumer(Names.unique("group"), topic, "*", inbox);
    inbox.awaitExactly(numbered("m", 10));
    consumer.shutdown();
    producer.shutdown();
  }
}
