package io.basaltmq.compat.failover;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.failover.ReplicaSet.State;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Follows the steps of "A set in controller mode" in docs/migration.md. */
@Tag("slow")
@OursOnly("RocketMQ writes the store, and we open it")
class StockSetMigrationIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void theSetMovesWithWhatIsPendingAndThenFailsOver() {
    var set = new ReplicaSet(rig, 1, 2, Specs.broker());
    Server master = set.brokers.get(0);
    Server replica = set.brokers.get(1);
    ServerSpec mastersOwn = master.spec();
    ServerSpec replicasOwn = replica.spec();
    Server stockController = startStockController();
    startAsStock(master, stockController);
    eventually(() -> assertThat(ReplicaSet.isMaster(master)).isTrue());
    startAsStock(replica, stockController);
    BrokerApi stock = rig.broker(master);
    MessageQueue queue = stock.createQueue();
    stock.send(queue, "sent to RocketMQ");
    Half open = Half.send(stock, "producers", queue, "committed after the move");
    stock.call(Timers.set(queue, "far", Timers.DELAY_SEC, 3600)).ok();
    stockController.kill();
    replica.kill();
    master.stop();

    master.change(
        stocks ->
            mastersOwn.with(Map.of("enableControllerMode", false, "brokerRole", "ASYNC_MASTER")));
    master.start();
    assertThat(master.output()).contains("1 timers", "1 open transactions");
    master.stop();
    master.change(imported -> mastersOwn);
    set.controllers.get(0).start();
    master.start();
    set.awaitInSync(1);
    Scratch.deleteTree(replica.storeDirectory());
    replica.change(stocks -> replicasOwn);
    replica.start();
    State moved = set.awaitInSync(2);
    assertThat(moved.master()).isEqualTo(master);

    master.kill();
    BrokerApi elected = rig.broker(set.awaitSuccessor(moved).master());
    elected.call(open.commit()).ok();
    elected.awaitEnd(queue, 2);
    assertThat(bodies(elected.read(queue)))
        .containsExactly("sent to RocketMQ", "committed after the move");
    assertThat(Timers.pendingIn(elected)).isEqualTo(1);
  }

  private Server startStockController() {
    Server controller = rig.prepare(Specs.controller().withProduct(Product.STOCK));
    controller.change(spec -> spec.withLoneController(controller.address()));
    controller.start();
    return controller;
  }

  private static void startAsStock(Server broker, Server controller) {
    broker.change(
        ours ->
            Specs.broker(Product.STOCK)
                .with("brokerName", Rig.BROKER)
                .with("enableControllerMode", true)
                .with("controllerAddr", controller.address()));
    broker.start();
  }
}
