package io.basaltmq.compat.transaction;

import static io.basaltmq.compat.support.Messages.bodies;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Expiry;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Server;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OwnBrokerIT {
  private static final String GROUP = "producers";

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aBrokerMayRejectTransactions() {
    BrokerApi broker = rig.broker(rig.start(Specs.broker().with("rejectTransactionMessage", true)));
    MessageQueue queue = broker.createQueue();

    broker
        .call(Half.request(GROUP, queue, "id", "half", Map.of()))
        .expect(ResponseCode.NO_PERMISSION);

    assertThat(broker.send(queue, "plain")).isZero();
  }

  @Test
  @Differs("Stock deletes open transactions with their segments.")
  void openTransactionsOutliveRetentionAndARestartUnderTheirHandles() {
    Server server = rig.start(Expiry.broker());
    BrokerApi before = rig.broker(server);
    MessageQueue queue = before.createQueue();
    Half settled = Half.send(before, GROUP, queue, "settled");
    Half committed = Half.send(before, GROUP, queue, "committed");
    Half checked = Half.send(before, GROUP, queue, "checked");

    Expiry.deleteAllSoFar(server, before);
    before.call(settled.rollback()).ok();
    Expiry.deleteAllSoFar(server, before);
    server.restart();

    BrokerApi after = rig.broker(server);
    after.call(settled.commit()).expect(VerdictIT.TOO_LATE);
    after.call(committed.commit()).ok();
    after.call(Half.heartbeat(GROUP)).ok();
    assertThat(Half.askedAboutIn(after.wire().nextRequest())).isEqualTo(checked);
    after.call(checked.commit()).ok();
    assertThat(bodies(after.read(queue, 2))).containsExactly("committed", "checked");
  }
}
