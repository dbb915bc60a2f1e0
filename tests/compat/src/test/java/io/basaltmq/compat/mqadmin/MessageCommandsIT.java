package io.basaltmq.compat.mqadmin;

import static io.basaltmq.compat.mqadmin.Output.row;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.topic.TopicValidator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MessageCommandsIT {
  @RegisterExtension final Site site = Site.shared();

  @Test
  void aMessageIsFoundByEitherIdAndByOffset() throws IOException {
    var orders = Orders.on(site);
    String group = orders.groupAt(site, 1, 0);
    String topic = orders.topic();

    List<Output> answers =
        List.of(
            site.mqadmin("queryMsgById -t {} -i {}", topic, orders.offsetId(4)),
            site.mqadmin("queryMsgByUniqueKey -t {} -i {}", topic, orders.uniqueKey(4)),
            site.mqadmin("queryMsgByOffset -t {} -b {} -i 1 -o 1", topic, Rig.BROKER));

    // All three write the body to one file, in a place that cannot be chosen.
    Path body = Path.of(answers.get(0).after("Message Body Path:"));
    assertThat(body).hasContent("order-4");
    Files.delete(body);
    assertThat(answers)
        .allSatisfy(
            answer -> {
              assertThat(answer.lines())
                  .contains(
                      "Topic: " + topic,
                      "Tags: [even]",
                      "Keys: [key-4]",
                      "Queue ID: 1",
                      "Queue Offset: 1",
                      "CommitLog Offset: " + orders.messages().get(4).getCommitLogOffset(),
                      "Store Host: " + site.address());
              assertThat(answer.text())
                  .contains("consumerGroup=" + group + ", trackType=NOT_ONLINE");
            });
  }

  @Test
  void aMessageIsFoundByKey() {
    var orders = Orders.on(site);

    Output output = site.mqadmin("queryMsgByKey -t {} -k key-2", orders.topic());

    assertThat(output.lines()).hasSize(2);
    assertThat(output.after(orders.uniqueKey(2))).startsWith(row(0, 2));
    assertThat(site.attempt("queryMsgByKey -t {} -k key-9", orders.topic()).errors())
        .contains("no message");
  }

  @Test
  void aLookupByKeyKeepsToItsTimeAndCount() {
    MessageQueue queue = Rig.queue(site.topic(1), 0);
    for (String body : numbered("same", 3)) {
      site.broker().send(queue, body, Map.of("KEYS", "shared"));
    }
    long tomorrow = System.currentTimeMillis() + Duration.ofDays(1).toMillis();

    assertThat(site.mqadmin("queryMsgByKey -t {} -k shared -m 2", queue.getTopic()).lines())
        .as("a heading and the messages")
        .hasSize(1 + 2);
    assertThat(
            site.attempt("queryMsgByKey -t {} -k shared -b {}", queue.getTopic(), tomorrow)
                .errors())
        .contains("no message");
  }

  @Test
  void aMessageIsHandedStraightToOneConsumer() throws Exception {
    var orders = Orders.on(site);
    Site.Listener listener = orders.consumed(site);

    Output byId =
        site.mqadmin(
            "queryMsgById -t {} -i {} -g {} -d {}",
            orders.topic(),
            orders.offsetId(1),
            listener.group(),
            listener.clientId());
    Output byKey =
        site.mqadmin(
            "queryMsgByUniqueKey -t {} -i {} -g {} -d {}",
            orders.topic(),
            orders.uniqueKey(3),
            listener.group(),
            listener.clientId());

    assertThat(List.of(byId.text(), byKey.text()))
        .allMatch(text -> text.contains("consumeResult=CR_SUCCESS"));
    assertThat(listener.inbox().bodies()).hasSize(7).endsWith("order-1", "order-3");
    assertThat(orders.committed(site, listener.group())).containsExactly(3L, 2L);
  }

  @Test
  void messagesArePrintedByTagTimeAndOffset() {
    var orders = Orders.on(site);
    String topic = orders.topic();

    assertThat(site.mqadmin("printMsg -t {} -s odd", topic).bodies())
        .containsExactlyInAnyOrder("order-1", "order-3");
    assertThat(
            site.mqadmin(
                    "printMsgByQueue -t {} -a {} -i 0 -b {} -p true -d true",
                    topic,
                    Rig.BROKER,
                    orders.storedAt(1))
                .bodies())
        .containsExactly("order-1", "order-2");
    assertThat(
            site.mqadmin("consumeMessage -t {} -b {} -i 0 -o 1 -c 1", topic, Rig.BROKER).bodies())
        .containsExactly("order-1");
  }

  @Test
  void aMessageIsSent() {
    MessageQueue queue = Rig.queue(site.topic(2), 1);

    Output output =
        site.mqadmin(
            "sendMessage -t {} -b {} -i 1 -p {} -k key -c tag",
            queue.getTopic(),
            Rig.BROKER,
            "hello there");

    assertThat(site.broker().read(queue, 1))
        .extracting(Messages::body, MessageExt::getKeys, MessageExt::getTags, MessageExt::getMsgId)
        .containsExactly(
            tuple("hello there", "key", "tag", output.after(Rig.BROKER, 1, "SEND_OK")));
  }

  @Test
  void sendsAreTimed() {
    String topic = site.topic(1);

    assertThat(site.mqadmin("checkMsgSendRT -t {} -a 3", topic).lines())
        .filteredOn(line -> line.startsWith(row(Rig.BROKER, 0, true)))
        .hasSize(3);
    assertThat(site.broker().read(Rig.queue(topic, 0), 3)).hasSize(3);

    assertThat(site.mqadmin("sendMsgStatus -b {} -c 2", Rig.BROKER).lines())
        .hasSize(2)
        .allMatch(line -> line.contains("SEND_OK"));

    Output endless =
        Mqadmin.run(
            site.cluster().nameServer(),
            Mqadmin.words("clusterRT -a 3"),
            printed -> printed.contains(Rig.BROKER));
    assertThat(endless.ok().cellsAfter(Rig.CLUSTER, Rig.BROKER))
        .as("time, sent, failed")
        .endsWith("3", "0");
  }

  @Test
  void aTraceShowsWhoSentAndWhoConsumed() throws Exception {
    String topic = site.topic(1);
    String group = site.offlineGroup(topic);
    var inbox = new Inbox();
    DefaultMQProducer producer = site.clients().producer(null, setUp -> setUp.setEnableTrace(true));

    DefaultMQPushConsumer consumer =
        site.pushConsumer(
            group,
            setUp -> {
              setUp.setEnableTrace(true);
              inbox.subscribe(setUp, topic, "*");
            });
    String id = producer.send(message(topic, "traced")).getMsgId();
    inbox.awaitExactly(List.of("traced"));
    Request traces = Requests.queryByKey(TopicValidator.RMQ_SYS_TRACE_TOPIC, id);
    eventually(
        () -> {
          producer.getTraceDispatcher().flush();
          consumer.getTraceDispatcher().flush();
          assertThat(site.broker().call(traces).ok().text()).contains("Pub\1", "SubAfter\1");
        });

    Output trace = site.mqadmin("queryMsgTraceById -i {}", id);

    assertThat(trace.cellsAfter("Pub", producer.getProducerGroup()))
        .startsWith("127.0.0.1")
        .endsWith("success");
    assertThat(trace.cellsAfter("Sub", group)).endsWith("success");
  }
}
