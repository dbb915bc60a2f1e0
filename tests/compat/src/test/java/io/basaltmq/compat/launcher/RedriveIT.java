package io.basaltmq.compat.launcher;

import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Product;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OursOnly("bin/basalt dlq redrive")
@Tag("slow")
class RedriveIT {
  /** Long enough for the producer to compress it. */
  private static final String BODY = "poison ".repeat(1000);

  private record Attempt(
      String topic,
      String id,
      String keys,
      String tags,
      String colour,
      boolean sameBody,
      int retries) {}

  @RegisterExtension final Rig rig = new Rig();

  private final List<Attempt> attempts = new CopyOnWriteArrayList<>();
  private volatile boolean mended;

  /** An ordered group holds queue locks, so a send to its retry topic would die again at once. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPushConsumerGetsItsDeadLetterAgainAsItFirstCame(boolean ordered, @TempDir Path scratch)
      throws Exception {
    String group = Names.unique("group");
    MessageQueue queue = rig.queue();
    MessageQueue retries = Rig.queue("%RETRY%" + group, 0);
    rig.broker().call(Requests.createTopic(retries.getTopic(), 1)).ok();
    rig.nameServer().awaitRoute(retries.getTopic());
    Message message = message(queue.getTopic(), BODY);
    message.setKeys("k1");
    message.setTags("red");
    message.putUserProperty("colour", "green");
    String id = rig.clients().producer().send(message).getMsgId();
    consume(group, queue.getTopic(), ordered);
    rig.nameServer().awaitRoute("%DLQ%" + group);
    rig.broker().read(Rig.queue("%DLQ%" + group, 0), 1);
    attempts.clear();
    mended = true;

    ProcessBuilder basalt = Product.script("basalt", List.of());
    basalt
        .command()
        .addAll(List.of("dlq", "redrive", group, "-n", rig.cluster().nameServer().address()));
    ChildProcess redrive = rig.own(ChildProcess.start(basalt, scratch.resolve("output.txt")));
    assertThat(redrive.awaitExit()).as(redrive.output()).isZero();
    assertThat(redrive.output()).contains("redrove 1 of 1");

    eventually(
        () ->
            assertThat(attempts)
                .containsExactly(new Attempt(queue.getTopic(), id, "k1", "red", "green", true, 0)));
    assertThat(rig.broker().maxOffset(queue)).as("what other groups read").isEqualTo(1);
  }

  private void consume(String group, String topic, boolean ordered) throws Exception {
    MessageListenerOrderly inOrder =
        (messages, context) ->
            succeeds(messages.get(0))
                ? ConsumeOrderlyStatus.SUCCESS
                : ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT;
    MessageListenerConcurrently inAnyOrder =
        (messages, context) ->
            succeeds(messages.get(0))
                ? ConsumeConcurrentlyStatus.CONSUME_SUCCESS
                : ConsumeConcurrentlyStatus.RECONSUME_LATER;
    rig.clients()
        .pushConsumer(
            group,
            consumer -> {
              consumer.setMaxReconsumeTimes(ordered ? 1 : 0);
              consumer.setSuspendCurrentQueueTimeMillis(10);
              consumer.subscribe(topic, "red");
              if (ordered) {
                consumer.registerMessageListener(inOrder);
              } else {
                consumer.registerMessageListener(inAnyOrder);
              }
            });
  }

  private boolean succeeds(MessageExt message) {
    attempts.add(
        new Attempt(
            message.getTopic(),
            message.getMsgId(),
            message.getKeys(),
            message.getTags(),
            message.getUserProperty("colour"),
            body(message).equals(BODY),
            message.getReconsumeTimes()));
    return mended;
  }
}
