package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.client.consumer.DefaultMQPullConsumer;
import org.apache.rocketmq.client.consumer.PullCallback;
import org.apache.rocketmq.client.consumer.PullResult;
import org.apache.rocketmq.client.consumer.PullStatus;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("deprecation") // DefaultMQPullConsumer, which applications still use.
class PullConsumerIT {
  @RegisterExtension final Rig rig = new Rig();

  private final String group = Names.unique("group");
  private MessageQueue queue;
  private DefaultMQPullConsumer consumer;

  @BeforeEach
  void start() throws Exception {
    queue = rig.queue();
    consumer = rig.clients().pullConsumer(group);
  }

  @Test
  void aPullReturnsWhatWasAskedForAndTheQueuesBounds() throws Exception {
    rig.broker().sendAll(queue, numbered("m", 10));

    PullResult result = consumer.pull(queue, "*", 3, 4);

    assertThat(result.getPullStatus()).isEqualTo(PullStatus.FOUND);
    assertThat(bodies(result.getMsgFoundList())).containsExactly("m-3", "m-4", "m-5", "m-6");
    assertThat(result.getNextBeginOffset()).isEqualTo(7);
    assertThat(result.getMinOffset()).isZero();
    assertThat(result.getMaxOffset()).isEqualTo(10);
    assertThat(consumer.minOffset(queue)).isZero();
    assertThat(consumer.maxOffset(queue)).isEqualTo(10);
  }

  @ParameterizedTest(name = "{0} messages, offset {1}: {2}, go on at {3}")
  @CsvSource({
    "0, 0, NO_NEW_MSG, 0",
    "0, 5, OFFSET_ILLEGAL, 0",
    "3, 3, NO_NEW_MSG, 3",
    "3, 4, OFFSET_ILLEGAL, 3",
    "3, 9223372036854775807, OFFSET_ILLEGAL, 3"
  })
  void aPullAtOrPastTheEndIsToldWhereToGoOn(int count, long offset, PullStatus status, long next)
      throws Exception {
    rig.broker().sendAll(queue, numbered("m", count));

    PullResult result = consumer.pull(queue, "*", offset, 32);

    assertThat(result.getPullStatus()).isEqualTo(status);
    assertThat(result.getNextBeginOffset()).isEqualTo(next);
  }

  @Test
  void aFilterThatMatchesNothingStillMovesOn() throws Exception {
    rig.broker().send(queue, "first", Map.of("TAGS", "green"));
    rig.broker().send(queue, "second", Map.of("TAGS", "green"));

    PullResult result = consumer.pull(queue, "red", 0, 32);

    assertThat(result.getPullStatus()).isEqualTo(PullStatus.NO_MATCHED_MSG);
    assertThat(result.getNextBeginOffset()).isEqualTo(2);
  }

  @Test
  void aBlockingPullGetsAMessageThatIsSentLater() throws Exception {
    var result = new CompletableFuture<PullResult>();
    consumer.pullBlockIfNotFound(
        queue,
        "*",
        0,
        32,
        new PullCallback() {
          @Override
          public void onSuccess(PullResult pulled) {
            result.complete(pulled);
          }

          @Override
          public void onException(Throwable failure) {
            result.completeExceptionally(failure);
          }
        });
    // On the same connection, so the first pull has reached the broker by the time this returns.
    assertThat(consumer.pull(queue, "*", 0, 32).getPullStatus()).isEqualTo(PullStatus.NO_NEW_MSG);
    assertThat(result).isNotDone();

    rig.broker().send(queue, "awaited");

    assertThat(bodies(result.join().getMsgFoundList())).containsExactly("awaited");
  }

  @Test
  void aCommittedOffsetIsSeenByAnotherMember() throws Exception {
    rig.broker().sendAll(queue, numbered("m", 10));
    DefaultMQPullConsumer other = rig.clients().pullConsumer(group);

    consumer.updateConsumeOffset(queue, consumer.pull(queue, "*", 0, 7).getNextBeginOffset());
    consumer.getDefaultMQPullConsumerImpl().getOffsetStore().persist(queue);

    eventually(() -> assertThat(other.fetchConsumeOffset(queue, true)).isEqualTo(7));
  }
}
