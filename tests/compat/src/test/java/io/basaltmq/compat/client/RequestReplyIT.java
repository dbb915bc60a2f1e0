package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.exception.RequestTimeoutException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.RequestCallback;
import org.apache.rocketmq.client.utils.MessageUtil;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RequestReplyIT {
  private static final String REPLY_TOPIC = Rig.CLUSTER + "_REPLY_TOPIC";

  @RegisterExtension final Rig rig = new Rig();
  private MessageQueue queue;
  private DefaultMQProducer requester;
  private DefaultMQProducer replier;

  @BeforeEach
  void start() throws Exception {
    queue = rig.queue();
    requester = rig.clients().producer();
    replier = rig.clients().producer();
  }

  @Test
  void aRequestReturnsItsReply() throws Exception {
    answerInUpperCase();

    Message reply = requester.request(message(queue.getTopic(), "ping"), Patience.LIMIT_MILLIS);

    assertThat(body(reply)).isEqualTo("PING");
    assertThat(reply.getTopic()).isEqualTo(REPLY_TOPIC);
    assertThat(reply.getUserProperty("answeredBy")).isEqualTo("replier");
    assertThat(Long.parseLong(reply.getProperty("PUSH_REPLY_TIME"))).isPositive();
  }

  @Test
  void aReplyThatIsCompressedArrivesWhole() throws Exception {
    answerInUpperCase();
    String large = "x".repeat(100_000);

    Message reply = requester.request(message(queue.getTopic(), large), Patience.LIMIT_MILLIS);

    assertThat(body(reply)).isEqualTo("X".repeat(100_000));
  }

  @Test
  void asynchronousRequestsEachGetTheirOwnReply() throws Exception {
    answerInUpperCase();
    List<CompletableFuture<String>> replies = new ArrayList<>();

    for (String body : numbered("m", 20)) {
      replies.add(requestLater(body));
    }

    eventually(() -> assertThat(replies).allMatch(CompletableFuture::isDone));
    assertThat(replies.stream().map(CompletableFuture::join)).isEqualTo(numbered("M", 20));
  }

  @Test
  void anUnansweredRequestTimesOutAndALateReplyHarmsNoOtherRequest() throws Exception {
    CompletableFuture<String> patient = requestLater("patient");
    MessageExt first = rig.broker().read(queue, 1).get(0);

    assertThatThrownBy(() -> requester.request(message(queue.getTopic(), "hasty"), 1_500))
        .isInstanceOf(RequestTimeoutException.class);

    replier.send(replyTo(rig.broker().read(queue, 2).get(1)));
    assertThat(patient).isNotDone();
    replier.send(replyTo(first));
    assertThat(patient).succeedsWithin(Patience.LIMIT).isEqualTo("PATIENT");
  }

  @Test
  void aReplyToARequesterThatHasGoneFailsAndNamesIt() throws Exception {
    CompletableFuture<String> abandoned = requestLater("ping");
    MessageExt request = rig.broker().read(queue, 1).get(0);

    requester.shutdown();

    eventually(
        () ->
            assertThatThrownBy(() -> replier.send(replyTo(request)))
                .hasStackTraceContaining(MessageUtil.getReplyToClient(request)));
    assertThat(abandoned).isNotDone();
  }

  private CompletableFuture<String> requestLater(String body) throws Exception {
    var result = new CompletableFuture<String>();
    RequestCallback callback =
        new RequestCallback() {
          @Override
          public void onSuccess(Message reply) {
            // The client also calls this, with null, once the request has been sent.
            if (reply != null) {
              result.complete(body(reply));
            }
          }

          @Override
          public void onException(Throwable failure) {
            result.completeExceptionally(failure);
          }
        };
    requester.request(message(queue.getTopic(), body), callback, Patience.LIMIT_MILLIS);
    return result;
  }

  private void answerInUpperCase() throws MQClientException {
    MessageListenerConcurrently listener =
        (requests, context) -> {
          try {
            replier.send(replyTo(requests.get(0)));
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
          return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        };
    rig.clients()
        .pushConsumer(
            Names.unique("group"),
            consumer -> {
              consumer.subscribe(queue.getTopic(), "*");
              consumer.registerMessageListener(listener);
            });
  }

  private static Message replyTo(MessageExt request) throws MQClientException {
    byte[] answer = body(request).toUpperCase(Locale.ROOT).getBytes(UTF_8);
    Message reply = MessageUtil.createReplyMessage(request, answer);
    reply.putUserProperty("answeredBy", "replier");
    return reply;
  }
}
