package io.basaltmq.compat.store;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.util.EnumSet;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two brokers must never write one log. */
@Tag("slow")
class OwnershipIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void theLockKeepsASecondBrokerOfEitherProductOut() {
    Server owner = rig.start(Specs.smallSegments());
    BrokerApi broker = rig.broker(owner);
    MessageQueue queue = broker.createQueue();
    broker.send(queue, "before");

    for (Product intruder : EnumSet.of(Specs.UNDER_TEST, Product.STOCK)) {
      assertThat(refusal(intruder, owner)).containsPattern("(?i)\\block");
    }

    broker.send(queue, "after");
    owner.restart();
    assertThat(bodies(rig.broker(owner).read(queue, 2))).containsExactly("before", "after");
  }

  /** What a broker prints as it fails to start on another's store. */
  private String refusal(Product product, Server owner) {
    ServerSpec spec = Specs.smallSegments(product).with("storePathRootDir", owner.storeDirectory());
    ChildProcess process = rig.prepare(spec).launch();
    eventually(
        Patience.LIMIT.multipliedBy(2),
        () -> assertThat(!process.isAlive() || process.output().contains(Server.READY)).isTrue());
    assertThat(process.output()).doesNotContain(Server.READY);
    assertThat(process.awaitExit()).isNotZero();
    return process.output();
  }
}
