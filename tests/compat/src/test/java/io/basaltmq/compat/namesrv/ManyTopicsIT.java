package io.basaltmq.compat.namesrv;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.NameServerApi;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import java.util.List;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OursOnly("It is about how our broker cuts up its registration.")
@Tag("slow")
class ManyTopicsIT {
  private static final List<String> GROUPS = numbered("g".repeat(110), 6_000);

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void eitherNameServerTakesARegistrationInPartsAndKeepsAWipedPermission() {
    Server stock = rig.start(Specs.nameServer(Product.STOCK));
    Server ours = rig.start(Specs.nameServer(Product.BASALT));
    Server server =
        rig.start(
            Specs.broker().with("brokerName", "many").with("registerNameServerPeriod", 10_000),
            stock,
            ours);
    BrokerApi before = rig.broker(server);
    String wiped = before.createTopic(1);
    String changed = before.createTopic(1);
    Lists.partition(GROUPS, 1000).forEach(some -> before.call(Heartbeat.ofGroups(some)).ok());

    server.restart();

    List<NameServerApi> both = List.of(rig.nameServer(stock), rig.nameServer(ours));
    Request all = Request.of(RequestCode.GET_ALL_TOPIC_LIST_FROM_NAMESERVER);
    for (NameServerApi names : both) {
      eventually(
          () ->
              assertThat(names.topics(all).stream().filter(name -> name.startsWith("%RETRY%g")))
                  .hasSameSizeAs(GROUPS));
      names.call(Request.of(RequestCode.WIPE_WRITE_PERM_OF_BROKER).with("brokerName", "many")).ok();
    }
    rig.broker(server).call(Requests.createTopic(changed, 3)).ok();
    for (NameServerApi names : both) {
      eventually(() -> assertThat(names.route(changed).text()).contains("\"readQueueNums\":3"));
      names.call(Request.of(RequestCode.DELETE_TOPIC_IN_NAMESRV).with("topic", changed)).ok();
    }
    for (NameServerApi names : both) {
      names.awaitRoute(changed); // Only the periodic registration brings it back.
      assertThat(names.route(wiped).text()).contains("\"perm\":4");
    }
  }
}
