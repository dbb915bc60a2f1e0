package io.basaltmq.compat.client;

import static io.basaltmq.compat.support.Messages.bodies;
import static io.basaltmq.compat.support.Messages.body;
import static io.basaltmq.compat.support.Messages.message;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.apache.rocketmq.client.producer.LocalTransactionState.COMMIT_MESSAGE;
import static org.apache.rocketmq.client.producer.LocalTransactionState.ROLLBACK_MESSAGE;
import static org.apache.rocketmq.client.producer.LocalTransactionState.UNKNOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Hurried;
import io.basaltmq.compat.support.Inbox;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Rig;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TransactionIT {
  /** Long enough for the client to compress it. */
  private static final String TEXT = "compressible ".repeat(1_000);

  @RegisterExtension final Rig rig = Rig.hurried();

  private final String group = Names.unique("producers");
  private final List<MessageExt> checks = new CopyOnWriteArrayList<>();
  private MessageQueue queue;

  @BeforeEach
  void createTopic() {
    queue = rig.queue();
  }

  @Test
  void aMessageIsInvisibleUntilItIsCommittedAndThenWhole() throws Exception {
    TransactionMQProducer producer =
        producer(
            half -> rig.broker().send(queue, "meanwhile") == 0 ? COMMIT_MESSAGE : ROLLBACK_MESSAGE,
            check -> UNKNOW);
    var inbox = new Inbox();

    String id = producer.sendMessageInTransaction(decorated(), null).getMsgId();

    List<MessageExt> stored = rig.broker().read(queue, 2);
    assertThat(bodies(stored)).containsExactly("meanwhile", TEXT);
    assertWhole(stored.get(1), id);
    assertThat(stored.get(1).getFlag()).isEqualTo(42);
    rig.clients().pushConsumer(Names.unique("group"), queue.getTopic(), "red", inbox);
    inbox.awaitExactly(List.of(TEXT));
    eventually(
        () ->
            assertThat(
                    bodies(
                        producer
                            .queryMessage(queue.getTopic(), "order-2", 8, 0, Long.MAX_VALUE)
                            .getMessageList()))
                .containsExactly(TEXT));
  }

  @Test
  void aCheckShowsTheWholeMessageAndItsAnswerCommits() throws Exception {
    TransactionMQProducer producer = producer(half -> UNKNOW, check -> COMMIT_MESSAGE);
    long start = System.currentTimeMillis();

    String id = producer.sendMessageInTransaction(decorated(), null).getMsgId();

    MessageExt committed = rig.broker().read(queue, 1).get(0);
    assertWhole(committed, id);
    assertThat(committed.getStoreTimestamp())
        .isGreaterThanOrEqualTo(start + Hurried.TRANSACTION_TIMEOUT_MILLIS);
    assertWhole(checks.get(0), id);
    assertThat(checks.get(0).getTransactionId()).isEqualTo(id);
  }

  @Test
  @Differs("Stock loses the flag when it appends the half message again.")
  void theFlagSurvivesACheck() throws Exception {
    producer(half -> UNKNOW, check -> COMMIT_MESSAGE).sendMessageInTransaction(decorated(), null);

    assertThat(rig.broker().read(queue, 1).get(0).getFlag()).isEqualTo(42);
  }

  @Test
  void aRollbackIsNeverSeenWhetherItComesAtOnceOrAnswersACheck() throws Exception {
    TransactionMQProducer producer =
        producer(
            half -> body(half).equals("at once") ? ROLLBACK_MESSAGE : UNKNOW,
            check -> body(check).equals("last") ? COMMIT_MESSAGE : ROLLBACK_MESSAGE);

    producer.sendMessageInTransaction(message(queue.getTopic(), "at once"), null);
    producer.sendMessageInTransaction(message(queue.getTopic(), "when asked"), null);
    eventually(() -> assertThat(bodies(checks)).contains("when asked"));
    producer.sendMessageInTransaction(message(queue.getTopic(), "last"), null);

    assertThat(bodies(rig.broker().read(queue, 1))).containsOnly("last");
    assertThat(bodies(checks)).doesNotContain("at once");
  }

  @Test
  void anUnknownOutcomeIsCheckedAgainAndTheChecksAreCounted() throws Exception {
    TransactionMQProducer producer =
        producer(half -> UNKNOW, check -> checks.size() < 3 ? UNKNOW : COMMIT_MESSAGE);

    producer.sendMessageInTransaction(message(queue.getTopic(), "slow"), null);

    assertThat(bodies(rig.broker().read(queue, 1))).containsExactly("slow");
    assertThat(checks)
        .extracting(check -> check.getProperty("TRANSACTION_CHECK_TIMES"))
        .startsWith("1", "2", "3");
  }

  @Test
  void anotherProducerOfTheGroupAnswersForOneThatIsGone() throws Exception {
    TransactionMQProducer gone = producer(half -> UNKNOW, check -> UNKNOW);
    TransactionMQProducer heir = producer(half -> COMMIT_MESSAGE, check -> COMMIT_MESSAGE);

    gone.sendMessageInTransaction(message(queue.getTopic(), "orphan"), null);
    gone.shutdown();
    introduce(heir);

    assertThat(bodies(rig.broker().read(queue, 1))).containsExactly("orphan");
  }

  private Message decorated() {
    Message message = message(queue.getTopic(), TEXT);
    message.setFlag(42);
    message.setTags("red");
    message.setKeys("order-1 order-2");
    message.putUserProperty("colour", "grün");
    return message;
  }

  private void assertWhole(MessageExt message, String id) {
    assertThat(body(message)).isEqualTo(TEXT);
    assertThat(message.getTopic()).isEqualTo(queue.getTopic());
    assertThat(message.getProperties())
        .containsEntry("UNIQ_KEY", id)
        .containsEntry("PGROUP", group)
        .containsEntry("TAGS", "red")
        .containsEntry("KEYS", "order-1 order-2")
        .containsEntry("colour", "grün");
  }

  private TransactionMQProducer producer(
      Function<Message, LocalTransactionState> local,
      Function<MessageExt, LocalTransactionState> whenChecked)
      throws Exception {
    TransactionListener listener =
        new TransactionListener() {
          @Override
          public LocalTransactionState executeLocalTransaction(Message half, Object argument) {
            return local.apply(half);
          }

          @Override
          public LocalTransactionState checkLocalTransaction(MessageExt check) {
            checks.add(check);
            return whenChecked.apply(check);
          }
        };
    return rig.clients().transactionProducer(group, listener);
  }

  /** A client sends heartbeats only to the brokers of the topics that it has looked up. */
  private void introduce(TransactionMQProducer producer) throws Exception {
    producer.sendMessageInTransaction(message(rig.topic(1), "hello"), null);
  }
}
