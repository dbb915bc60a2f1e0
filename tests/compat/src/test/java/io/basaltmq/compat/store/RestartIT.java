package io.basaltmq.compat.store;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.StoreFiles;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RestartIT {
  private static final String GROUP = "wire-consumer";

  @RegisterExtension final Rig rig = new Rig();

  private final List<String> sent = new ArrayList<>(numbered("m", 300, 10_000));
  private Server server;
  private MessageQueue queue;
  private String deletedTopic;

  @BeforeEach
  void fillSeveralSegments() {
    server = rig.start(Specs.smallSegments());
    BrokerApi broker = rig.broker(server);
    queue = Rig.queue(broker.createTopic(3), 2);
    broker.send(queue, sent.get(0), Map.of("KEYS", "key", "TAGS", "tag"));
    broker.sendAll(queue, sent.subList(1, sent.size()));
    broker.call(Requests.pull(queue, 0)).ok();
    broker.call(Requests.commit(GROUP, queue, 123)).ok();
    deletedTopic = broker.createTopic(1);
    broker.send(Rig.queue(deletedTopic, 0), "deleted");
    broker.call(Request.of(RequestCode.DELETE_TOPIC_IN_BROKER).with("topic", deletedTopic)).ok();
  }

  @Test
  void everythingOutlivesACleanStopAndThenTheLossOfAllIndexes() throws IOException {
    server.restart();
    expectEverything();

    server.stop();
    StoreFiles.of(server).deleteAllButLogAndConfig();
    server.start();
    expectEverything();
  }

  @Test
  @Differs("Stock prints nothing while it rebuilds.")
  void aRebuildAfterAKillShowsItsProgress() throws IOException {
    server.kill();
    StoreFiles.of(server).deleteAllButLogAndConfig();

    server.start();

    assertThat(server.output()).containsPattern("(?is)rebuil.*\\d+ ?%.*" + Server.READY);
    assertThat(bodies(rig.broker(server).read(queue))).isEqualTo(sent);
  }

  private void expectEverything() {
    BrokerApi broker = rig.broker(server);
    assertThat(bodies(broker.read(queue, sent.size()))).isEqualTo(sent);
    assertThat(broker.committed(GROUP, queue)).hasValue(123);
    for (Request first :
        List.of(
            Requests.queryByKey(queue.getTopic(), "key"),
            Requests.pull(queue, 0).with("subscription", "tag"))) {
      assertThat(bodies(broker.call(first).ok().messages())).containsExactly(sent.get(0));
    }
    broker.call(Requests.pull(Rig.queue(deletedTopic, 0), 0)).expect(ResponseCode.TOPIC_NOT_EXIST);
    rig.nameServer(rig.sideNameServer()).awaitRoute(queue.getTopic());

    assertThat(broker.send(queue, "next")).isEqualTo(sent.size());
    sent.add("next");
  }
}
