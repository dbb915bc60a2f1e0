package io.basaltmq.compat.takeover;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A pair moves to BasaltMQ one broker at a time. */
@Tag("slow")
@OursOnly("it runs both products")
class RollingMigrationIT {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({"STOCK, true", "STOCK_4, false"})
  void ourSlaveIsPromotedAndTheOldMasterFollowsIt(Product product, boolean hadASlave) {
    ServerSpec spec = History.broker(product);
    Server master = rig.start(spec);
    Server slave = rig.prepare(asSlave(spec));
    var history = new History(rig, product);
    if (hadASlave) {
      slave.start();
      awaitCopy(master, slave);
    }
    history.writeOldPart(master);
    if (hadASlave) {
      awaitCopy(master, slave);
      slave.stop();
    }
    slave.change(old -> old.withProduct(Product.BASALT));
    slave.start();
    history.writeRest(master);
    BrokerApi ours = rig.broker(slave);
    eventually(() -> history.assertMessages(ours));

    if (!hadASlave) {
      history.quiet(rig.broker(master));
    }
    awaitCopy(master, slave);
    master.kill();
    slave.stop();
    slave.change(old -> old.with("brokerRole", "ASYNC_MASTER").with("brokerId", 0));
    slave.start();

    assertThat(slave.output()).contains("Imported");
    BrokerApi promoted = rig.broker(slave);
    history.assertMessages(promoted);
    history.assertPending(promoted);

    master.change(old -> asSlave(old).withProduct(Product.BASALT));
    if (hadASlave) {
      // It was still firing and checking, so it may hold more than the slave got.
      Scratch.deleteTree(master.storeDirectory());
    }
    master.start();
    BrokerApi follower = rig.broker(master);
    history.settleTheRest(promoted);
    history.assertPending(promoted);
    eventually(() -> assertThat(History.pendingIn(follower)).containsExactly(1L, 0L));
    eventually(() -> history.assertMessages(follower));
  }

  private static ServerSpec asSlave(ServerSpec spec) {
    return spec.with("brokerRole", "SLAVE").with("brokerId", 1).with("slaveReadEnable", true);
  }

  private void awaitCopy(Server master, Server slave) {
    BrokerApi from = rig.broker(master);
    BrokerApi to = rig.broker(slave);
    from.send(from.createQueue(), "probe");
    long end = logEnd(from);
    eventually(() -> assertThat(logEnd(to)).isGreaterThanOrEqualTo(end));
  }

  private static long logEnd(BrokerApi broker) {
    return broker
        .call(Request.of(RequestCode.GET_BROKER_RUNTIME_INFO))
        .ok()
        .json()
        .getJSONObject("table")
        .getLongValue("commitLogMaxOffset");
  }

  @Test
  void aStoreThatBeganWithUsAndWasThenRocketMqsIsTakenOver() {
    ServerSpec spec = History.broker(Product.STOCK);
    Server master = rig.start(spec.withProduct(Product.BASALT));
    MessageQueue queue = rig.broker(master).createQueue();
    rig.broker(master).sendAll(queue, numbered("m", 3));
    Server slave = rig.start(asSlave(spec));
    awaitCopy(master, slave);
    master.kill();
    slave.kill();
    slave.change(old -> old.with("brokerRole", "ASYNC_MASTER").with("brokerId", 0));
    slave.start();
    BrokerApi stock = rig.broker(slave);
    stock.call(Requests.createTopic(queue.getTopic(), 5)).ok();
    stock.send(queue, "m-3");
    stock
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"g\"}"))
        .ok();
    stock.call(Requests.commit("g", queue, 2)).ok();
    slave.stop();

    slave.change(old -> old.withProduct(Product.BASALT));
    slave.start();

    BrokerApi ours = rig.broker(slave);
    assertThat(bodies(ours.read(queue))).isEqualTo(numbered("m", 4));
    assertThat(ours.committed("g", queue)).hasValue(2);
    ours.call(Requests.send(Rig.queue(queue.getTopic(), 4), "in a queue that RocketMQ added")).ok();
  }
}
