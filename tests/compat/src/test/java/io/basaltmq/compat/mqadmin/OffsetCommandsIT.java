package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.mqadmin.Output.row;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OffsetCommandsIT {
  @RegisterExtension final Site site = Site.shared();
  private Orders orders;

  @BeforeEach
  void sendOrders() {
    orders = Orders.on(site);
  }

  @Test
  void aLiveConsumerGetsAgainWhatWasStoredSinceATime() throws Exception {
    Site.Listener listener = orders.consumed(site);

    Output output =
        site.mqadmin(
            "resetOffsetByTime -g {} -t {} -s {}",
            listener.group(),
            orders.topic(),
            orders.storedAt(2));

    assertThat(output.lines()).contains(row(Rig.BROKER, 0, 2), row(Rig.BROKER, 1, 0));
    // Stock tells a consumer of the reset only when its long poll ends.
    site.broker().send(orders.first(), "later-0");
    site.broker().send(orders.second(), "later-1");
    eventually(
        () ->
            assertThat(listener.inbox().bodies().stream().skip(5))
                .contains("order-2", "order-3", "order-4", "later-0", "later-1"));
    assertThat(listener.inbox().bodies()).containsOnlyOnce("order-0", "order-1");
  }

  @Test
  void anOfflineGroupResumesFromTheTime() throws Exception {
    String group = orders.groupAt(site, 3, 2);

    site.mqadmin("resetOffsetByTime -g {} -t {} -s {}", group, orders.topic(), orders.storedAt(2));

    assertThat(orders.committed(site, group)).containsExactly(2L, 0L);
    var inbox = new Inbox();
    site.pushConsumer(group, setUp -> inbox.subscribe(setUp, orders.topic(), "*"));
    inbox.awaitExactly(List.of("order-2", "order-3", "order-4"));
  }

  @Test
  void aResetOutlastsCommitsUntilAPullHasBeenToldOfIt() {
    String group = orders.groupAt(site, 3, 2);
    Request pull = Requests.pull(orders.first(), 3).with("consumerGroup", group);

    site.mqadmin("resetOffsetByTime -g {} -t {} -s {}", group, orders.topic(), orders.storedAt(1));

    site.broker().call(Requests.commit(group, orders.first(), 3)).ok();
    assertThat(site.broker().committed(group, orders.first())).hasValue(1);
    assertThat(
            site.broker()
                .call(pull)
                .expect(ResponseCode.PULL_OFFSET_MOVED)
                .number("nextBeginOffset"))
        .isEqualTo(1);
    site.broker().call(Requests.commit(group, orders.first(), 2)).ok();
    assertThat(site.broker().committed(group, orders.first())).hasValue(2);
  }

  @Test
  void oneQueueIsResetToAnOffset() {
    String group = orders.groupAt(site, 3, 2);

    Output output =
        site.mqadmin(
            "resetOffsetByTime -g {} -t {} -s now -b {} -q 0 -o 1",
            group,
            orders.topic(),
            site.address());

    assertThat(output.lines()).contains("reset consumer offset to 1");
    assertThat(orders.committed(site, group)).containsExactly(1L, 2L);
  }

  @Test
  void aResetToNowIsAResetToTheEnd() {
    String group = orders.groupAt(site, 0, 0);

    site.mqadmin("resetOffsetByTime -g {} -t {} -s now", group, orders.topic());

    assertThat(orders.committed(site, group)).containsExactly(3L, 2L);
  }

  @Test
  void aBacklogIsSkipped() {
    String group = orders.groupAt(site, 1, 0);

    Output output = site.mqadmin("skipAccumulatedMessage -g {} -t {}", group, orders.topic());

    assertThat(output.lines()).contains(row(Rig.BROKER, 0, 3), row(Rig.BROKER, 1, 2));
    assertThat(orders.committed(site, group)).containsExactly(3L, 2L);
  }

  @Test
  void offsetsAreClonedByTheCommandAndByTheBroker() throws Exception {
    String source = orders.groupAt(site, 2, 1);
    String byCommand = site.offlineGroup(orders.topic());
    String byBroker = site.offlineGroup(orders.topic());

    site.mqadmin("cloneGroupOffset -s {} -d {} -t {}", source, byCommand, orders.topic());
    site.admin().cloneGroupOffset(source, byBroker, orders.topic(), true);
    site.broker().call(Requests.commit(source, orders.first(), 3)).ok();

    assertThat(orders.committed(site, byCommand)).containsExactly(2L, 1L);
    assertThat(orders.committed(site, byBroker)).containsExactly(2L, 1L);
  }

  @Test
  @Differs("Stock answers success, and the reset stands.")
  void aCloneReplacesAResetThatNoConsumerHasHeardOf() throws Exception {
    String copy = orders.groupAt(site, 0, 0);
    site.mqadmin("skipAccumulatedMessage -g {} -t {}", copy, orders.topic());

    site.admin().cloneGroupOffset(orders.groupAt(site, 2, 1), copy, orders.topic(), true);

    assertThat(orders.committed(site, copy)).containsExactly(2L, 1L);
  }

  @Test
  @Differs("Stock answers success and clones nothing.")
  void aCloneWithoutATopicTakesEveryTopic() throws Exception {
    String copy = site.offlineGroup(orders.topic());

    site.admin().cloneGroupOffset(orders.groupAt(site, 2, 1), copy, null, true);

    assertThat(orders.committed(site, copy)).containsExactly(2L, 1L);
  }
}
