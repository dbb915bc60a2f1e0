package io.basaltmq.compat.timer;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Timers.DELAY_SEC;
import static io.basaltmq.compat.support.Timers.DELIVER_MS;
import static io.basaltmq.compat.support.Timers.deliveredBy;
import static io.basaltmq.compat.support.Timers.recall;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Expiry;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.Server;
import java.util.List;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class TimerRestartIT {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void overdueTimersFireAfterARestartAndHandlesStillServe() {
    Server server = rig.start(Hurried.broker());
    BrokerApi before = rig.broker(server);
    MessageQueue queue = before.createQueue();
    String far = before.call(Timers.set(queue, "far", DELAY_SEC, 3_600)).ok().field("recallHandle");
    long dueAt = System.currentTimeMillis() + 3_000;
    before.call(Timers.set(queue, "second", DELIVER_MS, dueAt + 500)).ok();
    before.call(Timers.set(queue, "first", DELIVER_MS, dueAt)).ok();
    String near =
        before.call(Timers.set(queue, "recalled", DELIVER_MS, dueAt)).ok().field("recallHandle");
    before.call(recall(queue, near)).ok();

    server.stop();
    Patience.untilAfter(dueAt + 500);
    server.start();

    BrokerApi after = rig.broker(server);
    assertThat(deliveredBy(after, queue, dueAt + 500)).containsExactly("first", "second");
    after.call(recall(queue, far)).ok();
  }

  @Test
  @Differs("Stock deletes pending timers with their segments.")
  void timersAndTheirHandlesOutliveRetention() {
    Server server = rig.start(Expiry.broker());
    BrokerApi before = rig.broker(server);
    MessageQueue queue = before.createQueue();
    String far = before.call(Timers.set(queue, "far", DELAY_SEC, 3_600)).ok().field("recallHandle");
    long dueAt = System.currentTimeMillis() + 10_000;
    List<String> sent = numbered("m", 100);
    sent.forEach(body -> before.call(Timers.set(queue, body, DELIVER_MS, dueAt)).ok());

    Expiry.deleteAllSoFar(server, before);
    Expiry.deleteAllSoFar(server, before);
    assertThat(before.maxOffset(queue)).as("fired before their segments went").isZero();
    server.restart();

    BrokerApi after = rig.broker(server);
    after.call(recall(queue, far)).ok();
    after.call(recall(queue, far)).expect(ResponseCode.ILLEGAL_OPERATION);
    assertThat(bodies(after.read(queue, sent.size()))).isEqualTo(sent);
  }
}
