package io.basaltmq.compat.broker;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Expiry;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.harness.Server;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A client that is told "no offset" asks for the queue's end next, and skips all before it. */
class StartingOffsetIT {
  @RegisterExtension final Rig rig = new Rig();
  private final String group = Names.unique("group");

  @Test
  @Differs("Stock answers that there is no offset, and the first message can be skipped.")
  void aNewGroupIsToldZeroInAQueueThatWasNeverUsed() {
    MessageQueue queue = rig.broker().createQueue();

    assertThat(startOf(rig.broker(), queue)).isZero();
    assertThat(rig.broker().committed(group, queue)).isEmpty();
  }

  @Test
  @Differs("Stock gives a group no offset in a queue before it commits one.")
  void aTopicsGroupsBeginAtTheStartOfAQueueThatIsAdded() {
    BrokerApi broker = rig.broker();
    MessageQueue first = broker.createQueue();
    MessageQueue added = Rig.queue(first.getTopic(), 1);
    broker.send(first, "m");
    broker.call(Requests.pull(first, 0).with("consumerGroup", group)).ok();
    broker.call(Requests.commit(group, first, 1)).ok();
    String onlyPulls = Names.unique("group");
    broker.call(Requests.pull(first, 0).with("consumerGroup", onlyPulls)).ok();

    broker.call(Requests.createTopic(first.getTopic(), 2)).ok();

    assertThat(broker.committed(group, added)).hasValue(0);
    assertThat(broker.committed(group, first)).hasValue(1);
    assertThat(broker.committed(onlyPulls, added)).isEmpty();
  }

  @Test
  @Tag("slow")
  @Differs("Stock answers that there is no offset in each of these.")
  void onlyOldMessagesOfAnOrdinaryTopicAreLeftToTheClientsChoice() {
    Server server = rig.start(Expiry.broker().with("accessMessageInMemoryMaxRatio", 0));
    BrokerApi broker = rig.broker(server);
    MessageQueue emptied = broker.createQueue();
    broker.sendAll(emptied, numbered("m", 3));
    Expiry.deleteAllSoFar(server, broker);
    eventually(() -> assertThat(broker.minOffset(emptied)).isEqualTo(3));
    MessageQueue old = broker.createQueue();
    MessageQueue retries = Rig.queue("%RETRY%" + group, 0);
    broker.call(Requests.createTopic(retries.getTopic(), 1)).ok();
    broker.send(old, "m");
    broker.send(retries, "m");

    assertThat(startOf(broker, emptied)).isEqualTo(3);
    assertThat(startOf(broker, retries)).isZero();
    broker.call(Requests.committed(group, old)).expect(ResponseCode.QUERY_NOT_FOUND);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aPullFromANegativeOffsetIsMovedToTheStart(int messages) {
    MessageQueue queue = rig.broker().createQueue();
    rig.broker().sendAll(queue, numbered("m", messages));

    Frame reply =
        rig.broker()
            .call(
                Requests.pull(queue, -1)
                    .with("sysFlag", Requests.PULL_CARRIES_SUBSCRIPTION | Requests.PULL_COMMITS)
                    .with("commitOffset", -1));

    assertThat(reply.expect(ResponseCode.PULL_OFFSET_MOVED).number("nextBeginOffset")).isZero();
  }

  @Test
  void aCommitNeitherCreatesAGroupNorBringsOneBack() {
    BrokerApi broker = rig.broker();
    MessageQueue queue = broker.createQueue();
    broker.send(queue, "m");
    Request commit = Requests.commit(group, queue, 1);
    broker.call(Requests.pull(queue, 0).with("consumerGroup", group)).ok();
    broker.call(commit).ok();

    broker
        .call(
            Request.of(RequestCode.DELETE_SUBSCRIPTIONGROUP)
                .with("groupName", group)
                .with("cleanOffset", true))
        .ok();

    broker.call(commit).expect(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST);
    assertThat(broker.committed(group, queue)).isEmpty();
    broker
        .call(commit.with("consumerGroup", Names.unique("group")))
        .expect(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST);
  }

  private long startOf(BrokerApi broker, MessageQueue queue) {
    return broker.call(Requests.committed(group, queue)).ok().number("offset");
  }
}
